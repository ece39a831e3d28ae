//! Runs the grammar's steps on one statement. It backtracks with stacks of its own, and never recurses.

use crate::keys::Key;
use crate::node::NodeData;
use crate::terminal::WHOLE;
use crate::{NodeKind, Release, grammar};

#[derive(Clone, Copy)]
pub(crate) enum Step {
    Keyword(u16),
    /// A keyword before a hyphen.
    KeywordPart(u16),
    /// A symbol, or a word that stays a name.
    Word(u16),
    Class(u32),
    /// Checks a class without taking the token.
    Place(u32),
    /// Takes a pair of brackets with all between them.
    Group,
    Since(Release),
    /// Fails in ABAP Cloud.
    Classic,
    Open(NodeKind),
    Close,
    /// Goes on if the guard allows the token. If it does not, or that way fails later, goes to `other`.
    Fork {
        guard: u16,
        other: u16,
    },
    Jump(u16),
    Call(u16),
    /// A call that forgets its forks when it returns.
    CallAtomic(u16),
    Return,
    /// Fails, and the latest fork with it.
    Reject,
    Accept,
}

/// The forks that one attempt may pass, as a base and for each token. This keeps the time linear.
const EFFORT: (isize, isize) = (5_000, 300);
const NONE: u32 = u32::MAX;

/// A place to go back to.
#[derive(Clone, Copy)]
struct Fork {
    step: u16,
    token: u32,
    frame: u32,
    node: u32,
    frames: u32,
    nodes: u32,
}

/// A call. It stays after its return for as long as a fork can lead back into it.
#[derive(Clone, Copy)]
struct Frame {
    back: u16,
    caller: u32,
    /// For an atomic call, the forks that there were before it.
    forks: u32,
}

#[derive(Default)]
pub(crate) struct Matcher {
    forks: Vec<Fork>,
    frames: Vec<Frame>,
    /// The furthest token at which a step has failed.
    pub furthest: usize,
}

impl Matcher {
    /// Whether the steps from `step` on match all keys. If so, adds their nodes, with tokens counted from `base`.
    pub fn run(
        &mut self,
        mut step: u16,
        keys: &mut [Key],
        release: Release,
        nodes: &mut Vec<NodeData>,
        base: u32,
    ) -> bool {
        let Self { forks, frames, furthest } = self;
        forks.clear();
        frames.clear();
        let first_node = nodes.len();
        let mut effort = EFFORT.0 + EFFORT.1 * keys.len() as isize;
        let (mut token, mut frame, mut node) = (0, NONE, NONE);
        loop {
            let key = &mut keys[token as usize];
            let current = grammar::step(step);
            step += 1;
            let mut take = |key: &mut Key, keyword| {
                key.keyword = keyword;
                token += 1;
            };
            match current {
                Step::Keyword(word) if key.word == word && key.is(WHOLE) => take(key, true),
                Step::KeywordPart(word) if key.word == word => take(key, true),
                Step::Word(word) if key.word == word => take(key, false),
                Step::Class(class) if key.is(class) => take(key, false),
                Step::Place(class) if key.is(class) => {}
                Step::Group if key.after_group != 0 => token = key.after_group,
                Step::Since(first) if release >= first => {}
                Step::Classic if release != Release::Cloud => {}
                Step::Open(kind) => {
                    let parent = (node != NONE).then_some(node);
                    node = nodes.len() as u32;
                    nodes.push(NodeData { kind, tokens: base + token..0, end: 0, parent });
                }
                Step::Close => {
                    let end = nodes.len() as u32;
                    let data = &mut nodes[node as usize];
                    (data.tokens.end, data.end) = (base + token, end);
                    node = data.parent.unwrap_or(NONE);
                }
                Step::Fork { guard, other } => {
                    effort -= 1;
                    if key.bits & grammar::guard(guard) == 0 {
                        step = other;
                    } else {
                        let (frames, nodes) = (frames.len() as u32, nodes.len() as u32);
                        forks.push(Fork { step: other, token, frame, node, frames, nodes });
                    }
                }
                Step::Jump(target) => step = target,
                Step::Call(target) | Step::CallAtomic(target) => {
                    let forks = if matches!(current, Step::Call(_)) { NONE } else { forks.len() as u32 };
                    frames.push(Frame { back: step, caller: frame, forks });
                    (step, frame) = (target, frames.len() as u32 - 1);
                }
                Step::Return => {
                    let done = frames[frame as usize];
                    if done.forks != NONE {
                        forks.truncate(done.forks as usize);
                        frames.truncate(frame as usize);
                    }
                    (step, frame) = (done.back, done.caller);
                }
                Step::Accept => return true,
                failed => {
                    if matches!(failed, Step::Reject) {
                        token = forks.pop().map_or(token, |fork| fork.token);
                    }
                    *furthest = (token as usize).max(*furthest);
                    let Some(fork) = forks.pop().filter(|_| effort > 0) else {
                        nodes.truncate(first_node);
                        return false;
                    };
                    frames.truncate(fork.frames as usize);
                    nodes.truncate(fork.nodes as usize);
                    (step, token, frame, node) = (fork.step, fork.token, fork.frame, fork.node);
                }
            }
        }
    }
}
