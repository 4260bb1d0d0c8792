use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use redian_neural::cnn::{CnnTrainer, Epoch, Error, Event, Example, Trained};
use redian_neural::{Stopped, Vectors};

use crate::on_threads;

const WORDS: u32 = 20;

/// Every text has words 0 and 1 side by side, and only their order tells its class.
fn ordered(count: usize, seed: u64) -> Vec<Vec<u32>> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let text = |number: usize| {
        let mut words: Vec<u32> = (0..8).map(|_| random.random_range(2..WORDS)).collect();
        let (at, first) = (random.random_range(0..=8), number as u32 % 2);
        words.splice(at..at, [first, 1 - first]);
        words
    };
    (0..count).map(text).collect()
}

fn examples(texts: &[Vec<u32>], shift: usize) -> Vec<Example<'_>> {
    let classes = (shift..).map(|number| number % 2);
    let example = |(words, class)| Example { words, class };
    texts
        .iter()
        .map(Vec::as_slice)
        .zip(classes)
        .map(example)
        .collect()
}

/// With a `shift` of 1, every held-out text has the wrong class.
fn train(training: CnnTrainer, shift: usize) -> (Result<Trained, Error>, Vec<Epoch>) {
    let (texts, held_out, mut epochs) = (ordered(400, 1), ordered(100, 2), Vec::new());
    let mut note = |event| {
        if let Event::Ended(epoch) = event {
            epochs.push(epoch);
        }
        Ok(())
    };
    let outcome = training.run(
        no_vectors(),
        &examples(&texts, 0),
        &examples(&held_out, shift),
        &mut note,
    );
    (outcome, epochs)
}

fn no_vectors() -> Vectors {
    Vectors {
        dimensions: 16,
        values: vec![0.0; 16 * WORDS as usize],
    }
}

#[test]
fn it_learns_what_only_the_order_of_words_tells_alike_on_any_threads() {
    let on = |threads| on_threads(threads, || train(CnnTrainer::new(2, 1), 0).0.unwrap());
    let trained = on(1);
    assert_eq!(trained.best.accuracy, 1.0);
    assert!(on(3).network == trained.network);
}

#[test]
fn training_stops_early_and_returns_its_best_epoch() {
    let (trained, epochs) = train(CnnTrainer::new(2, 1), 1);
    let Trained { network, best } = trained.unwrap();
    assert_eq!(epochs.len(), best.number + 3);
    assert!(epochs.iter().all(|epoch| epoch.accuracy <= best.accuracy));
    let until_then = CnnTrainer {
        most_epochs: best.number,
        ..CnnTrainer::new(2, 1)
    };
    assert!(train(until_then, 1).0.unwrap().network == network);
}

#[test]
fn a_loss_that_is_no_number_ends_training_and_so_can_the_observer() {
    let wild = CnnTrainer {
        rate: 1e30,
        ..CnnTrainer::new(2, 1)
    };
    assert_eq!(train(wild, 0).0.unwrap_err(), Error::Diverged { epoch: 1 });

    let texts = ordered(10, 1);
    let texts = examples(&texts, 0);
    let stopped = CnnTrainer::new(2, 1).run(no_vectors(), &texts, &texts, &mut |_| Err(Stopped));
    assert_eq!(stopped.unwrap_err(), Error::Stopped);
}
