//! The scheduler and the workers under every kind of fault, without sockets, files or a clock.

mod corpus;
mod world;

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use redian_coordinator::scheduler::{Cadence, Notice, Policy, WorkerId};
use redian_lda::{Delta, ModelKind};
use redian_proto::{JobSpec, Outcome, Reply, Start, Topics};

use corpus::{Corpus, Random, WORDS, spec};
use world::{LEASE, Tamper, World};

fn policy(checkpoint_every: u64, tries: u32) -> Policy {
    let every = NonZeroU32::new(checkpoint_every as u32);
    Policy {
        lease: Duration::from_millis(LEASE),
        checkpoints: every.map_or(Cadence::Timed, Cadence::Sweeps),
        tries,
        memory: u64::MAX,
        local_threads: None,
    }
}

/// On the workers' own thread, so that no task waits for a thread to wake.
fn on_one_thread(test: impl FnOnce(&Corpus, &Arc<ThreadPool>) + Send) {
    let pool = Arc::new(ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    pool.install(|| test(&Corpus::new(), &pool));
}

/// A job of 60 sweeps, with a checkpoint every 25. If it ends well, its model must be right.
fn story(test: impl FnOnce(&mut World) + Send) {
    on_one_thread(|corpus, pool| {
        let mut world = World::new(corpus, spec(&[60]), policy(25, 5), pool);
        test(&mut world);
        if world.ended == Some(Ok(())) {
            assert!(world.disk.models == corpus.models(&spec(&[60])));
        }
    });
}

fn times(world: &World, notice: Notice) -> usize {
    world.notices.iter().filter(|seen| **seen == notice).count()
}

fn sampled(world: &World, id: WorkerId) -> u64 {
    let tokens = |notice: &Notice| match notice {
        Notice::Sampled { worker, tokens } if *worker == id.to_string() => *tokens,
        _ => 0,
    };
    world.notices.iter().map(tokens).sum()
}

fn strike_at_random(world: &mut World) {
    let ids: Vec<_> = world.processes.keys().copied().collect();
    let victim = ids.get(world.random.below(ids.len().max(1) as u64) as usize);
    let number = world.random.below(3 * LEASE);
    match (world.random.below(7), victim) {
        (0, Some(&id)) => world.kill(id),
        (1, _) => ids.into_iter().for_each(|id| world.kill(id)),
        (2, Some(&id)) => world.freeze(id, number),
        (3, Some(&id)) => world.ask_to_leave(id),
        (4 | 5, _) => world.crash_after = Some(number % 8),
        _ => world.spawn().1.slowness = 1 + number % 40,
    }
}

#[test]
fn a_thousand_schedules_of_faults_give_one_model() {
    on_one_thread(|corpus, pool| {
        let (long, learned) = corpus.sweeps_that_learn_priors();
        let specs = [spec(&[long]), spec(&[10, 3]), spec(&[12])];
        let expected = specs.each_ref().map(|spec| corpus.models(spec));
        let mut seen = BTreeMap::<&str, u64>::new();
        for seed in 0..1000 {
            let (mut random, job) = (Random(seed), (seed as usize % 5).min(2));
            let policy = policy(random.below(8), u32::MAX);
            let mut world = World::new(corpus, specs[job].clone(), policy, pool);
            world.mishaps = random.below(20);
            for _ in 0..=random.below(3) {
                world.spawn().1.slowness = 1 + random.below(20);
            }
            let faults = 1 + random.below(4);
            world.random = random;
            // The long job's faults wait for a checkpoint that can carry learned priors.
            run_with_faults(&mut world, faults, 30, |sweep| job > 0 || sweep > learned);
            assert_eq!(world.ended, Some(Ok(())), "schedule {seed}");
            assert!(world.disk.models == expected[job], "schedule {seed}");
            *seen.entry("rolled back").or_default() += times(&world, Notice::RolledBack) as u64;
            let late = |sweep: &&u32| job == 0 && **sweep >= learned;
            *seen.entry("resumed with learned priors").or_default() +=
                world.resumed_at.iter().filter(late).count() as u64;
            *seen.entry("resumed").or_default() += world.resumed_at.len() as u64;
            for (what, count) in world.seen {
                *seen.entry(what).or_default() += count;
            }
        }
        let kinds = [
            "lost",
            "late",
            "repeated",
            "ignored an old task",
            "resumed",
            "rolled back",
        ];
        assert!(kinds.iter().all(|kind| seen[kind] >= 100), "{seen:?}");
        assert!(seen["resumed with learned priors"] >= 20, "{seen:?}");
    });
}

#[test]
fn pinned_shards_wait_for_their_own_worker_and_give_the_same_model() {
    on_one_thread(|corpus, pool| {
        let (expected, mut rolled_back) = (corpus.models(&spec(&[12])), 0);
        for seed in 0..100 {
            // With one try, the job fails if a worker is ever given a shard that it lacks.
            let (mut faults_left, tries) = if seed == 0 { (0, 1) } else { (3, u32::MAX) };
            let mut world = World::new(corpus, spec(&[12]), policy(seed % 5, tries), pool);
            // Uneven, so that shards would move if they could. Part 2 is empty.
            world.pins = Vec::from_iter((0..corpus.shards.len()).map(|shard| (shard > 0).into()));
            world.restart_coordinator();
            (world.random, world.mishaps) = (Random(seed), seed % 20);
            world.run_until(|world| {
                if faults_left > 0 && world.random.below(30) == 0 {
                    faults_left -= 1;
                    strike_at_random(world);
                }
                for part in 0..3 {
                    if world.processes.values().all(|p| p.part != Some(part)) {
                        world.spawn_with_part(part);
                    }
                }
                false
            });
            assert_eq!(world.ended, Some(Ok(())), "schedule {seed}");
            assert!(world.disk.models == expected, "schedule {seed}");
            rolled_back += times(&world, Notice::RolledBack);
        }
        assert!(rolled_back >= 20, "{rolled_back}");
    });
}

#[test]
fn faults_change_nothing_in_a_sentence_model() {
    let mut job = spec(&[26]);
    job.model = ModelKind::Sentence;
    assert_faults_change_nothing(&job);
    job.fits[0].start = Some(Start::Themes);
    assert_faults_change_nothing(&job);
}

#[test]
fn faults_change_nothing_in_models_that_start_from_themes() {
    let mut job = spec(&[26, 4]);
    job.fits
        .iter_mut()
        .for_each(|fit| fit.start = Some(Start::Themes));
    (job.fits[0].topics, job.fits[0].seeds) = (Topics::Auto, Some(1));
    assert_faults_change_nothing(&job);
}

fn assert_faults_change_nothing(job: &JobSpec) {
    on_one_thread(|corpus, pool| {
        let mut calm = World::new(corpus, job.clone(), policy(0, 1), pool);
        calm.spawn();
        assert_eq!(calm.finish(), Ok(()));
        assert!(calm.disk.models[&0] != corpus.models(&spec(&[26]))[&0]);
        let mut resumed = 0;
        for seed in 0..60 {
            let mut world = World::new(corpus, job.clone(), policy(1 + seed % 5, u32::MAX), pool);
            (world.mishaps, world.random) = (seed % 20, Random(seed));
            run_with_faults(&mut world, 3, 10, |sweep| u64::from(sweep) >= seed % 26);
            assert_eq!(world.ended, Some(Ok(())), "schedule {seed}");
            assert!(world.disk.models == calm.disk.models, "schedule {seed}");
            resumed += world.resumed_at.len();
        }
        assert!(resumed >= 10, "{resumed}");
    });
}

#[test]
fn faults_at_any_step_of_a_search_change_nothing() {
    on_one_thread(|corpus, pool| {
        let mut search = spec(&[4]);
        (search.fits[0].topics, search.fits[0].seeds) = (Topics::List(vec![2, 3]), Some(2));
        let mut calm = World::new(corpus, search.clone(), policy(0, 1), pool);
        calm.spawn();
        assert_eq!(calm.finish(), Ok(()));
        let (topics, choice, _) = calm.disk.result.clone().unwrap();
        assert!(choice.candidates.iter().all(|of| of.perplexity.is_some()));
        let mut plain = spec(&[4]);
        plain.fits[0].topics = Topics::One(topics);
        let (expected, mut struck) = (corpus.models(&plain), [0; 7]);
        for seed in 0..200 {
            let mut random = Random(seed);
            let policy = policy(random.below(4), u32::MAX);
            let mut world = World::new(corpus, search.clone(), policy, pool);
            (world.mishaps, world.random) = (random.below(20), random);
            let mut faults_left = 3;
            world.run_until(|world| {
                let step = world.scheduler.status().unwrap().step as usize;
                if faults_left > 0 && step >= seed as usize % 7 && world.random.below(10) == 0 {
                    (faults_left, struck[step]) = (faults_left - 1, struck[step] + 1);
                    strike_at_random(world);
                }
                while world.processes.len() < 2 {
                    world.spawn();
                }
                false
            });
            assert_eq!(world.ended, Some(Ok(())), "schedule {seed}");
            assert!(world.disk.models == expected, "schedule {seed}");
            assert_eq!(world.disk.result, calm.disk.result, "schedule {seed}");
        }
        assert!(struck.iter().all(|&faults| faults >= 20), "{struck:?}");
    });
}

#[test]
fn a_restart_keeps_the_trials_that_are_done() {
    on_one_thread(|corpus, pool| {
        let mut search = spec(&[10]);
        (search.fits[0].topics, search.fits[0].seeds) = (Topics::List(vec![2, 3, 4]), Some(1));
        let mut world = World::new(corpus, search, policy(0, 1), pool);
        world.spawn();
        world.run_until(|world| world.scheduler.status().unwrap().step == 2);
        world.restart_coordinator();
        assert_eq!(world.finish(), Ok(()));
        assert_eq!(times(&world, Notice::Swept), 4 * 10);
    });
}

#[test]
fn a_lost_worker_costs_the_sweeps_since_the_checkpoint() {
    story(|world| {
        let (doomed, _) = (world.spawn().0, world.spawn());
        world.run_to_sweep(32);
        world.kill(doomed);
        assert_eq!(world.finish(), Ok(()));
        assert_eq!(times(world, Notice::Swept), 60 + 32 - 25);
    });
}

#[test]
fn a_short_silence_costs_nothing() {
    story(|world| {
        let (sleepy, _) = (world.spawn().0, world.spawn());
        world.run_to_sweep(32);
        world.freeze(sleepy, LEASE / 2);
        assert_eq!(world.finish(), Ok(()));
        assert_eq!(times(world, Notice::Swept), 60);
    });
}

#[test]
fn workers_come_and_go_without_a_sweep_done_twice() {
    story(|world| {
        let first = world.spawn().0;
        world.run_to_sweep(3);
        let second = world.spawn().0;
        world.run_to_sweep(8);
        assert!(
            sampled(world, second) > 0,
            "a newcomer waits for no regular checkpoint"
        );
        world.ask_to_leave(first);
        world.run_to_sweep(12);
        assert!(!world.processes.contains_key(&first));
        assert_eq!(world.finish(), Ok(()));
        assert_eq!(times(world, Notice::Swept), 60);
    });
}

#[test]
fn a_coordinator_that_winds_down_loses_no_sweep() {
    story(|world| {
        world.spawn();
        world.run_to_sweep(32);
        world.scheduler.wind_down();
        world.run_until(|world| world.scheduler.is_at_rest());
        assert_eq!(world.disk.checkpoint.as_ref().unwrap().0.sweep, 33);
        world.restart_coordinator();
        assert_eq!(world.finish(), Ok(()));
        assert_eq!(times(world, Notice::Swept), 60);
    });
}

#[test]
fn a_worker_that_turns_slow_is_given_less() {
    story(|world| {
        let (slow, fast) = (world.spawn().0, world.spawn().0);
        world.run_to_sweep(2);
        assert!(sampled(world, slow) >= sampled(world, fast) / 2);
        world.processes.get_mut(&slow).unwrap().slowness = 60;
        world.run_to_sweep(40);
        world.notices.clear();
        assert_eq!(world.finish(), Ok(()));
        assert!(sampled(world, slow) < sampled(world, fast) / 4);
    });
}

#[test]
fn a_task_that_keeps_failing_fails_the_job_with_its_cause() {
    story(|world| {
        for _ in 0..2 {
            world.spawn().1.tamper = Some(|reply| {
                if reply.id.sweep == 30 {
                    reply.outcome = Outcome::Failed("out of luck".into());
                }
                true
            });
        }
        let error = world.finish().unwrap_err();
        assert!(
            error.contains("5 times") && error.contains("out of luck"),
            "{error}"
        );
    });
}

#[test]
fn a_task_that_kills_every_worker_fails_the_job() {
    story(|world| {
        world.run_until(|world| {
            if world.processes.is_empty() {
                world.spawn().1.tamper = Some(|reply| reply.id.sweep != 30);
            }
            false
        });
        assert!(world.finish().unwrap_err().contains("died"));
    });
}

/// Changes one count in the delta, so that a word gains or loses tokens.
fn unbalance(reply: &mut Reply) -> bool {
    if let Outcome::Delta(delta) = &mut reply.outcome {
        // Here every number takes a byte: the words, the topics, the rows' length, and for each
        // row the number of its cells, then a topic and a count for each.
        let mut bytes = delta.to_bytes();
        let rows = &mut bytes[3..];
        if let Some(filled) = rows[..WORDS].iter().position(|&cells| cells > 0) {
            rows[filled + 2] += 2;
        }
        *delta = Delta::from_bytes(&bytes).unwrap();
    }
    true
}

/// Answers every sweep with the first one's delta, which soon takes tokens that are not there.
fn repeat_first_delta(reply: &mut Reply) -> bool {
    thread_local!(static FIRST: std::cell::OnceCell<Delta> = const { std::cell::OnceCell::new() });
    if let Outcome::Delta(delta) = &mut reply.outcome {
        *delta = FIRST.with(|first| first.get_or_init(|| delta.clone()).clone());
    }
    true
}

#[test]
fn impossible_deltas_are_refused() {
    let forgeries: [(Tamper, _); 2] =
        [(unbalance, "sum to zero"), (repeat_first_delta, "negative")];
    for (forge, cause) in forgeries {
        story(|world| {
            world.spawn().1.tamper = Some(forge);
            let error = world.finish().unwrap_err();
            assert!(
                error.contains("delta was refused") && error.contains(cause),
                "{error}"
            );
        });
    }
}

#[test]
fn a_faulty_worker_is_left_out_while_there_is_a_sound_one() {
    story(|world| {
        world.spawn().1.tamper = Some(unbalance);
        world.spawn();
        assert_eq!(world.finish(), Ok(()));
        assert!(times(world, Notice::RolledBack) > 0);
    });
}

#[test]
fn a_job_says_what_it_waits_for() {
    story(|world| {
        let waiting = |world: &World| world.scheduler.status().unwrap().waiting_for;
        assert!(waiting(world).unwrap().starts_with("a worker"));
        world.spawn().1.memory = 10;
        world.run_until(|world| waiting(world).is_some_and(|what| what.contains("more memory")));
        assert_eq!(times(world, Notice::Swept), 0);
        world.spawn();
        assert_eq!(world.finish(), Ok(()));
    });
}

/// Runs the job to its end. While `is_time` holds for the sweep, one step in `odds` meets a fault.
fn run_with_faults(world: &mut World, mut faults: u64, odds: u64, is_time: impl Fn(u32) -> bool) {
    world.run_until(|world| {
        let sweep = world.scheduler.status().unwrap().sweep;
        if is_time(sweep) && faults > 0 && world.random.below(odds) == 0 {
            faults -= 1;
            strike_at_random(world);
        }
        if world.processes.is_empty() {
            world.spawn();
        }
        false
    });
}
