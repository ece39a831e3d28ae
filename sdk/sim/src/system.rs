//! The simulated system: what happens to a request between logon and reply.

use std::io;

use crate::http::{Reply, Request, TEXT};
use crate::routes::{self, Call, States};
use crate::session::{CSRF_HEADER, Caller, Sessions};
use crate::store::Store;
use crate::{Options, Profile, Quirks};

const LOGOFF: &str = "/sap/public/bc/icf/logoff";
const CORE_DISCOVERY: &str = "/sap/bc/adt/core/discovery";

pub struct System {
    pub sessions: Sessions,
    pub store: Store,
    pub states: States,
    profile: Profile,
    quirks: Quirks,
}

impl System {
    pub fn new(options: Options) -> io::Result<Self> {
        Ok(Self {
            sessions: Sessions::new(&options),
            store: Store::open(options.state_file)?,
            states: States::default(),
            profile: options.profile,
            quirks: options.quirks,
        })
    }

    pub fn handle(&mut self, request: &Request) -> Reply {
        if request.path == LOGOFF {
            return self.sessions.log_off(request);
        }
        let mut caller = match self.sessions.log_on(request) {
            Ok(caller) => caller,
            Err(refusal) => return refusal,
        };
        let reply = self.serve(request, &mut caller).unwrap_or_else(|refusal| refusal);
        caller.cookies.into_iter().fold(reply, |reply, cookie| reply.header("set-cookie", cookie))
    }

    fn serve(&mut self, request: &Request, caller: &mut Caller) -> Result<Reply, Reply> {
        self.sessions.enter_context(request, caller)?;
        caller.check_csrf_token(request)?;
        let is_core_discovery = request.path == CORE_DISCOVERY;
        if let Some(status) = self.quirks.csrf_head_status
            && is_core_discovery
            && request.method == "HEAD"
        {
            return Err(Reply::empty(status));
        }

        let (profile, caller, locks, states) = (self.profile, &*caller, &mut self.sessions.locks, &mut self.states);
        let outcome = self
            .store
            .update(|repository| routes::dispatch(&mut Call { request, caller, profile, repository, locks, states }));
        let reply = outcome
            .map_err(|error| Reply::ok(TEXT, error).status(500))?
            .unwrap_or_else(|refusal| refusal.reply(profile, caller));

        let wants_token = request.header(CSRF_HEADER).is_some_and(|v| v.eq_ignore_ascii_case("fetch"));
        let withholds_token = is_core_discovery && self.quirks.no_core_discovery_token;
        Ok(if wants_token && !withholds_token { reply.header(CSRF_HEADER, &caller.csrf_token) } else { reply })
    }
}
