appId: app.sourcebay.desktop
productName: Sourcebay
artifactName: ${name}-${version}-${os}-${arch}.${ext}

directories:
  output: release
  buildResources: scripts/packaging

# Everything is bundled into dist but two prebuilt native modules: for the keychain, and for Windows jobs.
files:
  - dist/**
  - '!dist/**/*.map'
asarUnpack: [node_modules/**]
npmRebuild: false
electronLanguages: [en, en-US, en_GB, en-GB, zh_CN, zh-CN]

afterPack: scripts/packaging/add-command.js

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Without a certificate, flipping fuses would leave a signature that Apple silicon refuses.
  resetAdHocDarwinSignature: true

protocols:
  - name: Sourcebay
    schemes: [sourcebay]

mac:
  category: public.app-category.developer-tools
  target: [dmg]

win:
  target: [nsis]

linux:
  category: Development
  executableName: sourcebay-desktop
  maintainer: Sourcebay maintainers
  target: [AppImage, deb, tar.gz]

publish: null
