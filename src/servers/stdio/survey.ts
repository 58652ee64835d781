import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Every process of a tree inherits it, as `<reaper>.<tree>`, unless it clears its environment. */
export const MARK = 'SOURCEBAY_TREE';

export const SHELL_OPTIONS = { cwd: '/', env: { PATH: '/usr/bin:/bin' } };

const WITH_ENVIRONMENT = process.platform === 'darwin' ? '-A -E -ww' : 'axeww';

/**
 * A shell function, since the reaper needs it when this process is gone. Given a reaper's id and the known
 * `tree:group` pairs, it prints the pair of every group that is alive and belongs to a tree:
 * - a known group, and the group of any descendant of its processes;
 * - a group of marked processes and their descendants. One with a stranger in it is not ours: `code .` and the
 *   like hand their environment to a program that was already running. Nor is an application that the desktop
 *   opened, which may hold the user's unsaved work.
 */
export const SURVEY_FUNCTION = String.raw`
survey() {
  ps ${WITH_ENVIRONMENT} -o pid= -o ppid= -o pgid= -o stat= -o args= | awk -v reaper="$1" -v pairs="$2" '
    function inherited(trees, pid,    depth) {
      for (; pid in group && !(pid in trees) && depth++ < 1000;) pid = parent[pid]
      return pid in trees ? trees[pid] : ""
    }
    BEGIN { for (n = split(pairs, list); n; n--) { split(list[n], pair, ":"); known[pair[2]] = pair[1] } }
    $3 > 1 && $4 !~ /^Z/ {
      parent[$1] = $2; group[$1] = $3
      if ($3 in known) held[$1] = known[$3]
      if (/ (XPC_SERVICE_NAME=application\.|GIO_LAUNCHED_DESKTOP_FILE=)/) marked[$1] = ""
      else if (match($0, " ${MARK}=" reaper "[.][0-9]+")) {
        mark = substr($0, RSTART, RLENGTH); sub(/.*[.]/, "", mark); marked[$1] = mark
      }
    }
    END {
      for (pid in group) {
        if (tree = inherited(held, pid)) ours[group[pid]] = tree
        else if (tree = inherited(marked, pid)) likely[group[pid]] = tree
        else mixed[group[pid]]
      }
      for (id in likely) if (!(id in mixed) && !(id in ours)) ours[id] = likely[id]
      for (id in ours) print ours[id] ":" id
    }'
}`;

/** The groups that are alive, by tree. */
export async function survey(reaper: string, pairs: string): Promise<Map<number, number[]>> {
  const args = ['-c', `${SURVEY_FUNCTION}\nsurvey "$@"`, 'sh', reaper, pairs];
  const { stdout } = await promisify(execFile)('/bin/sh', args, { ...SHELL_OPTIONS, timeout: 2000 });
  const found = new Map<number, number[]>();
  for (const [, tree, group] of stdout.matchAll(/(\d+):(\d+)/g)) {
    found.set(Number(tree), [...(found.get(Number(tree)) ?? []), Number(group)]);
  }
  return found;
}
