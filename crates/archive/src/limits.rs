//! What an input may cost, and the accounts that hold it to that.

use std::cell::Cell;
use std::io::{self, BufRead, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use utf8scan_parallel::ordered::Turn;

use crate::io::read_buffered;
use crate::{Error, ErrorKind, Limit};

const MIB: u64 = 1 << 20;

/// Bounds on the time and memory that an archive may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// How many layers may be nested. A `.tar.gz` has two. Values past [`Limits::MAX_DEPTH`]
    /// count as that.
    pub depth: u32,
    /// The longest tar name, PAX header or sparse map, in bytes.
    pub tar_header: u64,
    /// How many times its own size an input may expand to, once it is past 1 GiB. An outermost
    /// layer of compression counts by itself, and all other layers together.
    pub expansion: u64,
    /// The bytes that threads may hold side by side in large decompression windows, and in pieces
    /// that are decoded ahead beyond 9 MiB for each thread.
    pub window_budget: u64,
}

impl Limits {
    /// The deepest nesting that is ever followed, since each layer takes stack.
    pub const MAX_DEPTH: u32 = 256;
}

impl Default for Limits {
    fn default() -> Self {
        Self { depth: 8, tar_header: MIB, expansion: 10_000, window_budget: 32 * MIB }
    }
}

/// The accounts that all the inputs of an [`Opener`](crate::Opener) share.
#[derive(Debug, Default)]
pub(crate) struct Totals {
    windows: AtomicU64,
    /// What pieces that are decoded ahead take before they draw on the window budget.
    ahead: AtomicU64,
}

/// The accounts of one input, shared by the threads that read its parts.
#[derive(Debug)]
pub(crate) struct Meter {
    pub(crate) limits: Limits,
    totals: Arc<Totals>,
    /// The size of the input, or 0 where only reading it will tell.
    size: u64,
    read: AtomicU64,
    /// By [`Account`].
    expanded: [AtomicU64; 2],
}

/// What expansion is counted on.
#[derive(Clone, Copy)]
pub(crate) enum Account {
    /// The outermost layer of compression. Threads decide how far it runs ahead of the layers
    /// inside it, and that must not move the point at which those are refused.
    Outermost,
    /// All other layers.
    Shared,
}

impl Meter {
    /// Output up to this size is accepted at any ratio.
    const FREE_EXPANSION: u64 = 1 << 30;

    pub(crate) fn new(limits: Limits, totals: Arc<Totals>, size: u64) -> Self {
        Self { limits, totals, size, read: 0.into(), expanded: Default::default() }
    }

    fn take_from_budget(&self, bytes: u64) -> bool {
        let take = |used: u64| used.checked_add(bytes).filter(|&n| n <= self.limits.window_budget);
        bytes == 0 || self.totals.windows.fetch_update(Relaxed, Relaxed, take).is_ok()
    }

    /// How far past its allowance `account` would be with `bytes` more.
    fn excess(&self, account: Account, bytes: u64) -> u64 {
        let input = if self.size > 0 { self.size } else { self.read.load(Relaxed) };
        let allowed = input.saturating_mul(self.limits.expansion).max(Self::FREE_EXPANSION);
        self.expanded[account as usize].load(Relaxed).saturating_add(bytes).saturating_sub(allowed)
    }

    /// Refuses more bytes than the input has left to expand to.
    pub(crate) fn admit_expansion(
        &self,
        account: Account,
        bytes: u64,
        subject: &'static str,
    ) -> Result<(), Error> {
        if self.excess(account, bytes) > 0 {
            return Err(ErrorKind::Limit(Limit::Expansion, self.limits.expansion).of(subject));
        }
        Ok(())
    }

    /// Refuses to open another layer inside `depth` of them.
    pub(crate) fn admit_layer(&self, depth: u32, subject: &'static str) -> Result<(), Error> {
        let max = self.limits.depth.min(Limits::MAX_DEPTH);
        if depth >= max {
            return Err(ErrorKind::Limit(Limit::Depth, max.into()).of(subject));
        }
        Ok(())
    }
}

/// Counts what is taken from the input itself, whose size the expansion limit needs.
pub(crate) struct Counted<'a>(pub(crate) Box<dyn BufRead + 'a>, pub(crate) &'a Meter);

impl BufRead for Counted<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, len: usize) {
        self.0.consume(len);
        self.1.read.fetch_add(len as u64, Relaxed);
    }
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, buffer)
    }
}

/// What a member of the outermost zip may expand to on its own account.
///
/// Such members are read side by side. One that outgrows its share waits for those before it and
/// only then draws on the input's allowance, so the same members are refused on every run.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    allowed: u64,
    used: u64,
}

/// What a layer needs in order to stay within the limits.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) meter: &'a Meter,
    pub(crate) account: Account,
    pub(crate) share: &'a Cell<Option<Share>>,
    pub(crate) turn: Turn<'a>,
}

impl Context<'_> {
    /// Starts the share of a member that takes `stored_len` bytes of the input.
    pub(crate) fn start_share(self, stored_len: u64) {
        let allowed = stored_len.saturating_mul(self.meter.limits.expansion);
        self.share.set(Some(Share { allowed, used: 0 }));
    }

    /// Counts bytes that a layer has made, and refuses them if they are too many.
    pub(crate) fn count_expanded(self, bytes: u64, subject: &'static str) -> Result<(), Error> {
        let admitted = self.admit_expansion(bytes, subject);
        match self.share.get() {
            Some(share) => self.share.set(Some(Share { used: share.used + bytes, ..share })),
            None => drop(self.meter.expanded[self.account as usize].fetch_add(bytes, Relaxed)),
        }
        admitted
    }

    /// Refuses a layer that announces too many bytes.
    pub(crate) fn admit_expansion(self, bytes: u64, subject: &'static str) -> Result<(), Error> {
        if let Some(Share { allowed, used }) = self.share.get() {
            if bytes <= allowed - used {
                return Ok(());
            }
            self.turn.wait();
            self.meter.expanded[self.account as usize].fetch_add(used, Relaxed);
            self.share.set(None);
        }
        self.meter.admit_expansion(self.account, bytes, subject)
    }

    /// How many of the bytes that were refused last are past the limit.
    pub(crate) fn excess(self) -> u64 {
        self.meter.excess(self.account, 0)
    }
}

/// One decompressor's share of the window budget, returned on drop.
///
/// A window that does not fit waits until its job is the oldest one running, not for the budget:
/// the jobs that hold the budget may themselves be waiting for this one, to report in order.
pub(crate) struct Window<'a> {
    context: Context<'a>,
    held: u64,
    allowed: u64,
}

impl<'a> Window<'a> {
    /// Covers what xz and zstd need at their ordinary levels: 8 MiB and some state.
    pub(crate) const FREE: u64 = 9 * MIB;

    pub(crate) fn new(context: Context<'a>) -> Self {
        Self { context, held: 0, allowed: Self::FREE }
    }

    /// Returns when the decompressor may use `bytes` of memory.
    pub(crate) fn grow_to(&mut self, bytes: u64) {
        if bytes <= self.allowed {
            return;
        }
        let meter = self.context.meter;
        match meter.take_from_budget(bytes - self.held) {
            true => self.held = bytes,
            false => self.context.turn.wait(),
        }
        self.allowed = bytes;
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        self.context.meter.totals.windows.fetch_sub(self.held, Relaxed);
    }
}

/// Memory for decoding ahead, returned on drop. Nobody waits for it: what does not fit is streamed.
pub(crate) struct Reservation<'a> {
    meter: &'a Meter,
    /// What all inputs together may hold without drawing on the window budget.
    allowance: u64,
    from_allowance: u64,
    from_budget: u64,
}

impl<'a> Reservation<'a> {
    pub(crate) fn new(meter: &'a Meter, threads: usize) -> Self {
        Self { meter, allowance: threads as u64 * Window::FREE, from_allowance: 0, from_budget: 0 }
    }

    /// Holds `bytes` from now on. False, with nothing changed, if there is no room for them.
    #[must_use]
    pub(crate) fn resize(&mut self, bytes: u64) -> bool {
        let held = self.from_allowance + self.from_budget;
        let Some(more) = bytes.checked_sub(held) else {
            self.give_back(held - bytes);
            return true;
        };
        let ahead = &self.meter.totals.ahead;
        let free = |used: u64| more.min(self.allowance.saturating_sub(used));
        let used = ahead.fetch_update(Relaxed, Relaxed, |used| Some(used + free(used)));
        let taken = used.map_or(0, free);
        if !self.meter.take_from_budget(more - taken) {
            ahead.fetch_sub(taken, Relaxed);
            return false;
        }
        self.from_allowance += taken;
        self.from_budget += more - taken;
        true
    }

    fn give_back(&mut self, bytes: u64) {
        let to_budget = bytes.min(self.from_budget);
        self.meter.totals.windows.fetch_sub(to_budget, Relaxed);
        self.meter.totals.ahead.fetch_sub(bytes - to_budget, Relaxed);
        self.from_budget -= to_budget;
        self.from_allowance -= bytes - to_budget;
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.give_back(self.from_allowance + self.from_budget);
    }
}
