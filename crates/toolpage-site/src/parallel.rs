//! Sharing a list of jobs among the machine's cores.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Replacing a file can wait for the device twice: to write the new blocks, and to discard the old.
const LEAST_FILE_THREADS: usize = 32;

/// Asking reads several files on Linux.
static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// Does every job, or stops at a failure. Each thread has a state of its own, which `start` makes from its number.
/// Gives the results in the jobs' order, and the states.
pub fn map_with<J: Sync, S: Send, T: Send, E: Send>(
    jobs: &[J],
    start: impl Fn(usize) -> S + Sync,
    work: impl Fn(&mut S, &J) -> Result<T, E> + Sync,
) -> Result<(Vec<T>, Vec<S>), E> {
    on_threads(*CORES, jobs, start, work)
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
        let running: Vec<_> = (1..threads).map(|number| scope.spawn(move || worker(number))).collect();
        let others = running
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        [worker(0)].into_iter().chain(others).unzip()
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
    Ok(on_threads(CORES.max(LEAST_FILE_THREADS), jobs, drop, |(), job| work(job))?.0)
}
