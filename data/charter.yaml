# The rules of the study. An edit takes effect through `terriscan adopt`; raise the version with it.
version: "1.0"

freshness_days: 365  # how long a proven absence stands before it is hunted again
lot_timeout_s: 3600  # the longest that one notebook may run
cities_per_lot: 200
# The class-B questions that an arbiter may answer under a night's GO. With [], it only advises.
arbiter_decides: [candidates, order]

doctrines:
  - name: recalculability
    rule: No value is GRAVE without raw values, a formula, pinned sources and a perimeter.
    reason: A number that a stranger cannot work out again is only an assertion.
    checks: [V5, V6, V7]
  - name: single_writer
    rule: One process writes the study, under a lock.
    reason: Two writers can each be right and still leave a ledger that is wrong.
    checks: [lock, V9, V10]
  - name: fail_closed
    rule: What is unknown isolates its cell or lot, and work goes on. What is broken freezes the study.
    reason: Carrying on over damage hides its cause, and stopping for every gap gets nothing done.
    checks: [isolation, freeze]
  - name: sense_check
    rule: An order that departs from the registry's definition is refused, whoever wrote it.
    reason: Perfect provenance does not help a number that measures the wrong thing.
    checks: [sense_check, V13]
  - name: hash_or_nothing
    rule: Every claimed commit, hash, count and decision is resolved, in our own reports too.
    reason: A plausible reference costs nothing to invent.
    checks: [V11, V15]
  - name: nobody_guesses
    rule: A figure reaches an indicator, and is given a tier, only by a recorded decision.
    reason: A provincial figure under a city's name looks like any other figure.
    checks: [routing, V13]
  - name: threshold_is_not_a_bound
    rule: >-
      A value outside the plausible band passes with a justification. One outside the physical
      bounds never does, nor does one inside the band without a source.
    reason: Surprising cities exist, and plausible numbers can be false.
    checks: [V3, V5]
  - name: absence_is_proven
    rule: A proven absence is a result. A technical barrier is never an absence.
    reason: A blocked request says nothing about what an institution has published.
    checks: [V14]
  - name: gauges_tell_the_truth
    rule: No unverified counter is shown, and every movement has a named diff.
    reason: People steer by the gauges, and seldom open the cells.
    checks: [V1, V2, V8, V15]
  - name: repository_guards
    rule: No force-push and no rebase. The runner pushes each accepted lot, if a remote is set.
    reason: Records cite commits, so rewriting history breaks them.
    checks: [history, hooks, V4]
