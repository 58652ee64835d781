/** The words of the subjects that tools commonly deal with. The format is described in thesaurus.ts. */
export const SUBJECT_WORDS = `
# Files
file, document
disk, local, locally, laptop, computer, machine, desktop, drive, downloads, filesystem, home directory > file directory filesystem
pdf, csv, txt, docx, xlsx, yaml, toml, xml, readme, changelog, license, makefile, dockerfile, gitignore, dotfile > file
essay, memo, resume, manuscript, chapter, transcript, filename, extension, configuration > file
subfolder, subdirectory, path, root > directory
ls, what's in, what is in > list directory
cat, head, tail > read file
mkdir > create directory
glob, wildcard, regex, regexp > pattern search
tree, hierarchy, structure, outline, layout, recursive, nested
writable, readable, chmod, mtime, owner, last modified > permission metadata
touched, affected, altered > changed modified
json, typed > structured json
first lines, last lines, top of, end of > read head tail
backup, archive > directory move
cv, invoice, contract, attachment, photo, video > file
next to, alongside, neighbor, listing > list directory
inside, within, in place > edit content
storage, quota, capacity
# Pictures, sound and film
image, picture, photo, media
png, jpg, jpeg, gif, svg, pic, thumbnail, logo, avatar, icon, graphic, illustration > image
emoji, cover > icon emoji reaction
screenshot, capture, snapshot
snap, screen, screengrab, screencap, look like, visual, visually, picture, image, photo, png, appearance > screenshot
video, screencast, recording
film, movie, clip, footage, camera, mp4, webm, tape > video record screencast
sound, music, mp3, wav, voice, listen, podcast > audio media
song, tune, track
artist, singer, band, musician
skip, next
louder, quieter, loudness, turn up, turn down > volume
play, playback, playing
music, listen > playback track
transcribe, dictation, subtitles, captions > transcript speech
favorite, favourite, bookmark, star, save
# Version control
repository, project
codebase, library, package, framework, open source, monorepo, upstream, remote, git > repository code
issue, ticket, bug
problem, defect, crash, regression, broken, glitch, feature request, complaint, backlog, wontfix, known, maintainer > issue bug
commit, revision, changeset
history, log, commits
check in, checkin, changelog, blame, what changed, git log, sha > commit history
diff, changes, changed, patch
land, squash, ship, integrate, fast forward > merge
rebase, behind, conflict > update branch base
checkout, hotfix, trunk, master, main, branch off > branch
contribution, propose, contribute, for review, upstream, to be merged > pull request
review, approve, feedback
lgtm, sign off, signed off, thumbs up, request changes, reviewer, nitpick, nit, verdict, critique > review approve
ci, build, pipeline, passing, pass, failing, green, red, tests > status checks workflow
workflow, pipeline, automation, job
release, version, tag
changelog > release notes
code, source, script, snippet, function
symbol, usage, usages, implementation, class, method, identifier, definition > code
python, rust, java, golang, ruby, typescript, react > language code
dependency, package, library
push, pushed, committed > commit
branch, tag > reference ref
stars, starred > repository stargazer
attached, binary, artifact > asset
github actions, checks, lint, finished > status checks
my changes, my branch, my fix, my patch > pull request
string, constant, import, call site > code
# Web pages
page, tab, window
browser, page, web
site, website, webpage, homepage, frontend, web app, online, chrome, chromium, firefox, safari > browser page web url
url, uri, link, address
navigate, go, visit, browse, open, load
go to, goto, head to, head over, surf, take me, bring me, point the, pull up, redirect > navigate url
back, previous
return, last page, before, earlier, undo > back previous
reload, refresh, f5
click, tap, press, hit
push, tick, untick, check the box, toggle, expand, collapse, follow, button, checkbox, radio, link, submit > click
button, link, field, box, checkbox, card, icon, header, footer, banner, menu, div, widget, component, accordion > element
navbar, sidebar, overlay, toolbar, spinner, slider, heading, node > element
type, enter, input, fill
write, key in, punch in, characters, textbox, text box, textarea, search box, search bar, field, box, paste > type input fill
complete, populate, fill out, fill in, autofill > fill form
login, log in, sign in, signup, sign up, register, checkout, password, questionnaire, application, credentials > form
dropdown, option, combobox, listbox
picker, menu, list box, drop down, choice, selector > dropdown option select
chooser, picker, file input, dropzone > upload
dialog, alert, popup, prompt, modal, confirmation
pop up, message box, beforeunload > dialog
key, keyboard, shortcut
ctrl f > find search
keystroke, keypress, hotkey, escape, esc, ctrl, cmd, alt, arrow, backspace, spacebar, page down, page up, enter > key press keyboard
mouse, mouseover, pointer, cursor, tooltip, rollover > hover
slide, slider, drag, kanban > drag move
scroll, swipe, flick, pan
resize, size, width, height, viewport, dimensions, resolution
wider, narrower, taller, shorter, larger, bigger, enlarge, maximize, minimize, fullscreen, responsive, breakpoint, px, pixels > resize viewport
dom, html, selector, localstorage, local storage, session storage, cookie, jquery, xpath > script javascript element page
scrape, crawl, extract, on screen, on the screen, page text, page content, page says > scrape snapshot content
style, css, stylesheet
font, color, colour, margin, padding, border, background, centered, centred, align, flexbox, z index, opacity, bold, red, blue > css style
dark, light mode, night, theme, contrast, animation, motion > scheme color emulate
blind, usable, screen reader, wcag, aria, disabled people, disability > accessibility
search engine, ranking, rank, discoverability > seo
console, log
error, warning, exception, failure
uncaught, error, stack trace, stacktrace, traceback, stderr, stdout, printed, print, output, thrown > console log error
network, traffic, http
xhr, ajax, api call, api calls, endpoint, backend, graphql, fetch, payload, har, waterfall, status code, downloads > network request response
send back, sent back, come back, came back, headers, cookies > response request
internet, wifi, connection, bandwidth, 3g, 4g > network offline throttling
slow down, slowdown, cpu, bad connection, low end > throttling emulate
performance, profile, trace, speed
slow, fast, lag, laggy, sluggish, latency, jank, janky, stutter, bottleneck, how long, how fast, flame, optimize, load time, timing > performance trace
fps, lcp, cls, inp, ttfb, vitals, layout shift, render blocking, profiler, measure > performance insight
ram, leak, memory leak, allocation, garbage, retained, oom, memory usage, memory profile > heap memory
inspector, debugger, f12, developer tools, dev tools > devtools debug
breakpoint, tracepoint, logpoint, watchpoint
incognito, private window > isolated
phone, iphone, ipad, android, tablet, smartphone, handset, mobile > mobile device ios viewport
sideload > install
menu, hamburger, tile, thumbnail > click
scroll > scroll key script
print, printer, printed > print media
on the page, on this page, this site, the site > browser page
what is on, what's on, displayed, visible > snapshot
location, locale, user agent, timezone, device, mobile, phone, iphone > emulate
continue, proceed, ready, loaded > wait
tab key, tab to > key press keyboard
take to, point at, steer, direct, land on > navigate url
throw, throwing, broke, complain > error console
render, rendered, rendering, how it looks > screenshot
urls, assets, outgoing > network request
contentful, paint, interactive, long task, main thread, reflow > performance trace insight
session > browser context
cv, resume, attach > upload
# Notes, documents and memory
page, document, note, article
wiki, handbook, spec, writeup, journal, notebook, subpage, knowledge base > page document
paragraph, heading, bullet, section, sentence, checklist, callout, line, item > block text content
memory, knowledge
remember, memorize, memorise, keep in mind, bear in mind, make a note, note that, don't forget, hang on to, for later, for next time, long term, from now on > knowledge memory add
recall, know, told, learned, learnt, remind me, forget, stored > knowledge memory
you remember, you know, you recall, know about, remember about > knowledge memory search read
fact, observation, note, detail
preference, trait, birthday, favorite, allergy > fact observation
entity, node, object
person, contact, company, thing, concept > entity
relation, relationship, link, connection, associate, association, edge
tie, belong, works for, works at, reports to, married, related, connect, between > relation association
comment, reply, discussion, remark, feedback, thread
respond, answer, tell, thank, chime in, weigh in, follow up, annotate, note, ask, question, said, ping > comment reply message
documentation, manual, reference, guide, explain
template, boilerplate, starter
people say, people said, people saying, reviewers say, think of > comment feedback
manager, boss, friend, mentor, sibling, colleague of > relation
due, assigned, priority, tagged > filter query property
# Databases and spreadsheets
database, table, spreadsheet, sheet, dataset, collection
database, table, spreadsheet, tracker > data
row, record, entry, item
column, field, property, attribute
column, field, structure, definition > schema
postgres, postgresql, mysql, sqlite, select from > sql database query
ddl, alter table, schema change > migration sql
plugin, extension, addon
row, record, entry > database table
cell > field record value
rows where, entries where, records where, sorted by > query filter
# Messages and meetings
message, email, mail, chat
dm, notify, announce, text, tell, let know, broadcast, shout > message send post
channel, room, group, conversation
conversation, thread, replies
inbox, unread > notification mail message
notification, alert, reminder
react, reaction, thumbs up, heart, upvote > reaction emoji
junk, spam
event, meeting, appointment, calendar
schedule, book, reserve, arrange, plan
agenda, diary, standup, lunch, rsvp > calendar event
free, busy, availability, slot
tomorrow, tonight, next week, upcoming > event list
postpone, reschedule, push back, defer, snooze > update date due
email, mail > send message
out of office, auto reply, away message, holiday > vacation
rule, filter
signature, alias, sender
attendee, invitee, participant, guest
# Work and customers
task, todo, ticket, job
chore, action item, assignment, on my plate, card, work > task
deadline, due, overdue
done, complete, finished, resolve, close
blocked, blocker, prerequisite, depends, waiting on > dependency
label, tag, category
section, column, lane, stage
sprint, cycle, iteration, milestone
activity, history, timeline, events, audit log
on track, at risk, progress > status
customer, client, contact, lead
lead, prospect, deal, opportunity, contact, company > crm object
call, meeting, interaction > engagement
# Money and shopping
cost, price, pricing, billing
how much, spend, spending, expensive, fee, bill, money, expense, budget > cost billing usage price
payment, charge, pay, transaction
refund, money back, reimburse > refund
invoice, bill, receipt
coupon, discount, promo, voucher, promotion
subscription, plan, membership, recurring
seat, license
balance, funds
chargeback, dispute
order, purchase, buy
cart, basket
product, item, sku, goods
stock, inventory
shipment, delivery, parcel, shipping
currency, forex, exchange
# Servers and security
deploy, ship, release, publish, rollout
go live, roll out, promote, production > deploy merge
server, host, instance, machine, vm, node
container, pod
replica, scale, autoscale
shell, terminal, bash, ssh, command, cli > exec command shell
tunnel, expose, localhost, proxy > port forward
serverless, lambda > function
bucket, storage, blob
backup, snapshot
domain, dns, hostname
certificate, ssl, tls
environment, variable
job, operation, task, process
metric, statistics, stats, analytics, usage
visitors, traffic, views, hits
incident, outage, downtime, alert
quota, limit, allowance, rate limit, throttled > limit rate quota
secret, credential, token, password, key
secure, security, vulnerability, cve, advisory, exploit
finding, warning, vulnerable, leaked > alert
private, public, visibility
webhook, hook, callback
# Places, travel and weather
location, place, position, geolocation
coordinates, latitude, longitude, lat, lng, gps > coordinates location geolocation geocode
street, postcode, zip code, avenue, road > address
near, nearby, near me, around, closest, nearest > nearby places around search
restaurant, cafe, coffee, hotel, shop, pharmacy, museum, bar, venue, business, opening hours, gas station > place
directions, route, itinerary
get to, way to, commute, drive, trip, travel, journey, airport > directions route
how far, miles, kilometers, km, eta, travel time > distance
elevation, altitude, sea level, how high > elevation
car, driving
bus, train, subway, metro, public transport > transit
bike, cycling, bicycle
on foot, stroll, walk > walking
flight, plane, airline
rain, snow, sunny, temperature, forecast, humidity, wind, umbrella, cold, hot > weather
city, country, region, town > location
timezone, clock, time
mountain, hill, summit > elevation
food, sushi, pizza, dinner, eat > place restaurant
# Charts
chart, graph, plot, diagram
draw, visualize, visualise, graphic, illustrate, sketch > chart diagram generate
over time, growth, monthly, time series > trend line
share, slices, percentage, donut, ratio > proportion pie
correlation > relationship scatter
spread, quartile, outlier, median, frequency > distribution statistical
spider > radar
flowchart > flow diagram
curve, per day > line trend
gauge, meter, dial > percentage
brainstorm, ideas > mind
`;
