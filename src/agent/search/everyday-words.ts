/** Actions and qualities that any kind of tool may have. The format is described in thesaurus.ts. */
export const EVERYDAY_WORDS = `
# Making
create, make, new, add, generate, post
add, append, insert, attach
set up, spin up, stand up, whip up, come up with, put together, scaffold, bootstrap, init, initialize > create new
provision, establish, build, produce, prepare, craft, fresh, another, blank, empty, brand new > create new
start, open, raise, submit, register, setup, propose, report, suggest, file a, file an, log a, log an, cut a > create
draft, compose, author, write up, write, jot, jot down, write down, note down, put down, type up > create write add
put, stick, tack, include, leave, drop a, throw in, slot, chuck, pop, place, extend, prepend > add append insert write
write, save, store, persist
stash, keep, preserve, retain, dump, export, output, record, overwrite, back up > save write store
copy, clone, duplicate, fork, replicate
import, log, enter, book, schedule > create add
record that, note that, store that > add create knowledge
need a, want a, like a, get a new, called, named > create new
mint, issue a, spawn, instantiate, originate, lay out > create generate
# Reading
get, read, retrieve, fetch, show, view
list, enumerate, show
see, display, print, load, open, look, look at, inspect, check, grab, obtain, access, pull up, bring up > get read retrieve list
peek, glance, skim, preview, examine, consult, go through, go over, look over, ingest, parse, dump > read get retrieve
download, export, extract, pull down, pull out, receive > get retrieve read download
summarize, summarise, recap, catch me up, tldr, proofread > read get retrieve content
browse, overview, inventory, catalog, index, available, exist, existing, every, everything, rundown, triage > list all
monitor, watch, track, observe, follow, keep an eye > list get subscribe
search, find, lookup, query, locate
look for, look up, look through, hunt, hunt down, seek, discover, dig up, dig out, track down, scan, spot > search find
grep, where, anywhere, somewhere, mention, lost, misplaced, containing, matching, called, named, titled > search find
is there, are there, has anyone, anybody, anyone, similar, already, popular, trending, keyword > search list
filter, sort, narrow, condition, criteria, whose, only, overdue > query filter search
info, metadata, details, properties, describe
more about, specifics, particulars, attributes, stat, in depth, drill, drill down > details info
how many, tally, number of, amount, quantity > count total
contents of, inside > list read
current, currently, right now > current selected get
one, single, specific, particular, by id > get retrieve single
do we have, do i have, look in, anything about, anything on, contain, includes, occurrence, involving, regarding > search find
sift, comb, rummage, trawl, scour, pinpoint, identify, detect, uncover > search find
reveal, expose, surface, present, output, spit out > show get
tell about, learn about, summary > details get
last edited, last updated, last changed, created at, creation date > metadata retrieve time
# Changing
update, edit, change, modify, patch, set
alter, fix, amend, revise, correct, adjust, tweak, modification, bump, configure, customize, turn into > update edit patch
rewrite, reword, rephrase, redo, swap, substitute, replace, overwrite, refactor, reformat > edit replace update
mark, flag, reopen, assign, reassign, increase, decrease, raise, lower, extend, switch, tick off, check off, cross off > update patch set
rename, retitle, new name, different name, another name, something else > rename update title name move
move, relocate, transfer
reparent, nest, under, shift, tidy, put away, file away, migrate, put in, put into, mv > move parent
hand over, give away, ownership, hand off > transfer owner
reorder, rearrange, prioritize > move order position drag
restore, recover, undelete, revert, undo, rollback
roll back, bring back, put back, resurrect, revive, wake, wake up, unarchive, unpause, resume > restore rollback resume
reset, start over, start again, from scratch > reset clear
sync, synchronize, refresh, catch up, up to date, behind, outdated, stale, upgrade, newer > update latest sync upgrade
convert, transform, translate, render, turn into
merge, combine, join, consolidate
split, break up, break down, break into, divide > split subtask part
enable, activate, toggle
disable, deactivate, toggle
turn on, switch on > enable toggle start create
turn off, switch off, mute, silence > disable toggle stop
select, choose, pick
switch, focus, activate, jump to, to the front, foreground, flip to > select switch
insert, append, prepend > edit update
archive, close, dismiss, make private, make public > update
everything in, entire, completely, from scratch > overwrite replace
fill in, populate, supply, specify, provide, define > set input
polish, improve, clean, repair, mend, touch up, redact, censor, correction, typo, spelling > edit update
give it, give the, give this, make it, make this > update set
random, shuffle, randomize
loop, repeat
# Removing
delete, remove, erase, drop
get rid, throw away, throw out, take out, take off, take away, take down, tear down, do away, clean up, cut out > delete remove
destroy, discard, purge, wipe, scrub, strike, strip, clear, prune, nuke, scrap, ditch, axe, zap, toss, eliminate, expunge, rm > delete remove
no longer, any more, anymore, obsolete, unwanted, retract, withdraw, forget, revoke, uninstall > delete remove
trash, archive, bin, recycle > trash archive delete
unlink, disconnect, detach, sever, dissociate, decouple > delete remove relation
kick, kick out, expel, evict, offboard > remove member
ban, blacklist, blocklist, spammer > block
get out, leave out, left, rip out, weed out, clear out, wipe out, knock out, cross out, cancel, unset, void > delete remove
get back, put back > restore untrash
# Starting and stopping
start, begin, launch, open
kick off, fire up, fire off, boot, initiate, commence, set off > start trigger run launch
run, execute, evaluate, invoke, trigger
exec, eval, inject, perform > run execute evaluate
stop, end, cancel, abort, terminate, halt, kill
finish, wrap up, enough, cease, done, interrupt, call off, conclude > stop end close
close, quit, exit, shut, terminate
shut down, shutdown, power off, done with, finished with > close stop terminate
pause, suspend, freeze, hibernate
retry, rerun, redo, again, resend, repeat, replay > retry rerun redeliver restart
restart, reboot, relaunch, bounce
wait, sleep, pause, delay
until, till, once, hold on, hang on, hold off, await, poll, settle, moment, let me know, stand by, idle > wait
show up, turn up, visible, appear, disappear, vanish, go away, gone > appear wait
kill, stuck > delete close
end, stop > close pause
stop sharing, stop following, stop watching > delete remove
don't send, unsent > draft
carry out, go ahead, apply, call > run execute
# Sending and judging
send, post, publish, submit, push
upload, attach, attachment
share, deliver, dispatch, forward, transmit > send upload post
accept, confirm, approve, agree
dismiss, decline, reject, deny, refuse
yes, ok, okay, say no, are you sure, acknowledge > accept confirm dismiss dialog
verify, validate, check, test
analyze, analyse, audit, diagnose, assess
investigate, research, study, look into, deep dive, dig into, survey, explore, findings > research analyze
explain, find out, figure out, work out, why, cause, culprit, breakdown, understand, interpret, troubleshoot > analyze details insight describe
compare, diff, difference, versus
score, grade, rating, rank, benchmark > score audit
emulate, simulate, mock
fake, spoof, pretend, mimic, imitate, override, act like, act as, as if, as though, behave, impersonate, dummy > emulate simulate
echo, repeat, mirror, parrot, say back, ping > echo
sum, total, plus, add up, addition, arithmetic, math, calculate, compute, together > sum calculate add
integer, digit, figure, numeric > number
compress, zip, gzip, gz, tarball
shrink, squeeze, pack, deflate, smaller, reduce > compress resize
subscribe, watch, follow, subscription
unsubscribe, unwatch, unfollow > subscription delete
suggest, suggestion, recommend, recommendation, advice, advisor, tips
problem, flaw, quality, compliance, best practice, health check > audit
bounce, verbatim, exactly, word for word > echo
# Qualities
multiple, several, many, batch, bulk
bunch, few, couple, both, at once, in one go, together, side by side, two, three, four, five > multiple batch
all, entire, whole, everything, full, complete
allowed, permitted, accessible, permission
may you, can you access, sandbox, scope, whitelist, allowlist, restricted, off limits > allowed access permission
small, tiny, little, mini
example, sample, demo, demonstrate, placeholder
long, lengthy, slow, a while
how far along, percent, percentage > progress
big, large, largest, biggest, bigger, smallest, huge, heavy, space, bytes, kb, mb, gb, how big, disk usage, taking up > size
recent, latest, last, newest
today, yesterday, week, lately, this month, so far, past > recent latest history since
when, old, age, how old, timestamp > time date
pending, unresolved, outstanding, waiting, remaining, in flight, in progress, ongoing, active, current > open list status
status, state, health
alive, reachable, responsive, healthy, uptime, heartbeat > ping health status
content, text, body
say, says, written, wording, words > content text read
configuration, settings, preferences, options
title, name, heading
child, children, nested, sub
top, best, most, biggest, popular, favorite > top
similar, related, alike
recurring, occurrence, repeating, instance
older, previous, earlier, past, prior > previous history revision
# People
user, member, people, person, account
who, somebody, someone, everyone, everybody, colleague, coworker, teammate, team, staff, employee, roster > user member
developer, author, maintainer, admin, guest, handle, username, profile, bio > user
me, myself, whoami, am i, identity, logged in, signed in, my own > self authenticated
my, mine > authenticated my
invite, invitation, onboard
write access, read access, give access, grant, privilege, role, rights > permission collaborator access
organization, company, workspace, team
who can, has access > collaborator permission member
share, sharing, shared with, access > permission acl collaborator
`;
