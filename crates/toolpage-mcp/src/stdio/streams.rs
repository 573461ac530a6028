//! Standard input and output. Pipes and sockets, which is what clients give, are used directly.
//! Terminals and files go through a second thread.

use std::io;

use tokio::io::{AsyncRead, AsyncWriteExt};

pub(super) type Input = Box<dyn AsyncRead + Send + Unpin>;

pub(super) fn input() -> Input {
    #[cfg(unix)]
    if let Some(Ok(direct)) =
        direct::unblocked(io::stdin()).map(tokio::net::unix::pipe::Receiver::from_owned_fd_unchecked)
    {
        return Box::new(direct);
    }
    Box::new(tokio::io::stdin())
}

pub(super) enum Output {
    #[cfg(unix)]
    Direct(std::os::fd::OwnedFd),
    Threaded(tokio::io::Stdout),
}

impl Output {
    pub fn new() -> Self {
        #[cfg(unix)]
        if let Some(direct) = direct::unblocked(io::stdout()) {
            return Self::Direct(direct);
        }
        Self::Threaded(tokio::io::stdout())
    }

    pub async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            #[cfg(unix)]
            Self::Direct(stream) => direct::write(stream, bytes).await,
            Self::Threaded(stream) => {
                stream.write_all(bytes).await?;
                stream.flush().await
            }
        }
    }
}

#[cfg(unix)]
mod direct {
    use std::io;
    use std::os::fd::{AsFd, OwnedFd};

    use rustix::fs::{FileType, fstat};
    use rustix::io::Errno;
    use tokio::io::AsyncWriteExt;
    use tokio::net::unix::pipe::Sender;

    pub fn unblocked(stream: impl AsFd) -> Option<OwnedFd> {
        let about = fstat(&stream).ok()?;
        // Turning blocking off would also turn it off for our error output, if that is the same stream.
        let is_shared = fstat(io::stderr())
            .is_ok_and(|errors| (errors.st_dev, errors.st_ino) == (about.st_dev, about.st_ino));
        let is_stream = matches!(FileType::from_raw_mode(about.st_mode), FileType::Fifo | FileType::Socket);
        (is_stream && !is_shared && rustix::io::ioctl_fionbio(&stream, true).is_ok())
            .then(|| stream.as_fd().try_clone_to_owned().ok())?
    }

    /// Polls the stream only while it is full. Otherwise each of the client's reads would wake us.
    pub async fn write(stream: &OwnedFd, bytes: &[u8]) -> io::Result<()> {
        let rest = match rustix::io::write(stream, bytes) {
            Ok(written) => &bytes[written..],
            Err(Errno::AGAIN | Errno::INTR) => bytes,
            Err(error) => return Err(error.into()),
        };
        if rest.is_empty() {
            Ok(())
        } else {
            Sender::from_owned_fd_unchecked(stream.try_clone()?)?.write_all(rest).await
        }
    }
}
