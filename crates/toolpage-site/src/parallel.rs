//! Sharing a list of jobs among the machine's cores.

use std::sync::atomic::{AtomicUsize, Ordering};

const LEAST_FILE_THREADS: usize = 8;

/// Does every job, or stops at a failure. Each thread has a state of its own, which `start` makes from its number.
/// Gives the results in the jobs' order, and the states.
pub fn map_with<J: Sync, S: Send, T: Send, E: Send>(
    jobs: &[J],
    start: impl Fn(usize) -> S + Sync,
    work: impl Fn(&mut S, &J) -> Result<T, E> + Sync,
) -> Result<(Vec<T>, Vec<S>), E> {
    on_threads(cores(), jobs, start, work)
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn on_threads<J: Sync, S: Send, T: Send, E: Send>(
    threads: usize,
    jobs: &[J],
    start: impl Fn(usize) -> S + Sync,
    work: impl Fn(&mut S, &J) -> Result<T, E> + Sync,
) -> Result<(Vec<T>, Vec<S>), E> {
    let next = AtomicUsize::new(0);
    let worker = |number| {
        let (mut state, mut results) = (start(number), Vec::new());
        while let place = next.fetch_add(1, Ordering::Relaxed)
            && let Some(job) = jobs.get(place)
        {
            let result = work(&mut state, job).inspect_err(|_| next.store(jobs.len(), Ordering::Relaxed));
            results.push((place, result));
        }
        (results, state)
    };
    let threads = threads.min(jobs.len());
    let (results, states): (Vec<_>, Vec<_>) = std::thread::scope(|scope| {
        let running: Vec<_> = (0..threads).map(|number| scope.spawn(move || worker(number))).collect();
        running
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .unzip()
    });
    let mut results: Vec<_> = results.into_iter().flatten().collect();
    results.sort_by_key(|(place, _)| *place);
    Ok((results.into_iter().map(|(_, result)| result).collect::<Result<_, _>>()?, states))
}

/// The same with no state, for jobs that spend much of their time waiting for the disk.
pub fn map_files<J: Sync, T: Send, E: Send>(
    jobs: &[J],
    work: impl Fn(&J) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    Ok(on_threads(cores().max(LEAST_FILE_THREADS), jobs, drop, |(), job| work(job))?.0)
}
