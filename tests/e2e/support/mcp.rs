//! A bare MCP client, which fails on any line of stdout that is not JSON-RPC.

use serde_json::{Value, json};

use super::Running;

pub struct Mcp {
    pub process: Running,
    /// The result of `initialize`.
    pub handshake: Value,
    /// Notifications and replies that nobody has waited for yet.
    pub unclaimed: Vec<Value>,
    last_id: u64,
}

impl Mcp {
    pub fn connect(process: Running) -> Self {
        Self::connect_with(process, json!({}))
    }

    /// For the protocol that has no handshake.
    pub fn unconnected(process: Running) -> Self {
        Self { process, handshake: Value::Null, unclaimed: Vec::new(), last_id: 0 }
    }

    pub fn connect_with(process: Running, capabilities: Value) -> Self {
        let mut mcp = Self::unconnected(process);
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": { "name": "e2e", "version": "1" } });
        mcp.handshake = mcp.request("initialize", hello);
        mcp.notify("notifications/initialized", json!({}));
        mcp
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.process.input(format!("{}\n", json!({ "jsonrpc": "2.0", "method": method, "params": params })));
    }

    /// Sends a request without waiting, and gives its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.process.input(format!(
            "{}\n",
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params })
        ));
        self.last_id
    }

    /// Waits for the first message that passes the test.
    #[track_caller]
    pub fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.unclaimed.iter().position(&is_wanted) {
                return self.unclaimed.remove(at);
            }
            let line = self.process.read_line();
            let message: Value = serde_json::from_str(&line).unwrap_or_default();
            assert_eq!(message["jsonrpc"], "2.0", "not JSON-RPC: {line}");
            self.unclaimed.push(message);
        }
    }

    #[track_caller]
    pub fn result(&mut self, id: u64) -> Value {
        let mut reply = self.receive(|message| message["id"] == id && message["method"].is_null());
        assert!(reply["error"].is_null(), "{reply:#}");
        reply["result"].take()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.result(id)
    }

    pub fn start_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let id = self.start_call(tool, arguments);
        self.result(id)
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["tools"].as_array().unwrap().clone()
    }
}
