BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0006');
CREATE TABLE calls (
	conversation_id TEXT NOT NULL, 
	message_position INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	label TEXT NOT NULL, 
	arguments JSON NOT NULL, 
	read_only BOOLEAN NOT NULL, 
	timeout DOUBLE NOT NULL, 
	state TEXT NOT NULL, 
	approval JSON, 
	claimant TEXT, 
	result TEXT, 
	late_result TEXT, 
	sources JSON, 
	duration_ms DOUBLE, 
	created_at DOUBLE NOT NULL, 
	deadline DOUBLE NOT NULL, reason TEXT, notice TEXT, memo JSON, by_agent BOOLEAN DEFAULT 0 NOT NULL, displays JSON, edited JSON, 
	PRIMARY KEY (conversation_id, message_position, position), 
	FOREIGN KEY(conversation_id) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "calls" VALUES('7550548292fb501cc38466d2',3,0,'call_7296dbd554a11fb900d2e868','get_stock','Counting','{"sku": "tea"}',1,20.0,'succeeded',NULL,'1845053703-3914931060-2030241061','{"tea":3}',NULL,NULL,1.29699999999953433874e+02,1.79858815733660912508e+09,1.79858820744480466845e+09,NULL,NULL,NULL,0,'["table"]',NULL);
INSERT INTO "calls" VALUES('7550548292fb501cc38466d2',6,0,'call_08fb2fe78af46cb7784d652a','pay','pay','{"sum": 9.5}',0,20.0,'claimed','{"question": "Pay 9.5?"}','1845053703-3914931060-2030241061',NULL,NULL,NULL,NULL,1.79858815863119697576e+09,1.79858820913646697998e+09,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "calls" VALUES('9ff62211f8ace4e72f224eec',1,0,'call_2beb90612912bbfe751e47a6','pay','pay','{"sum": 4}',0,20.0,'awaiting_approval','{"question": "Pay 4?", "form": {"parameters": {"type": "object", "properties": {"sum": {"type": "number"}}, "required": ["sum"]}, "template": "Pay {sum}?", "asks": []}}',NULL,NULL,NULL,NULL,NULL,1.79858816315580725669e+09,1.79859176315580725669e+09,NULL,NULL,NULL,0,NULL,NULL);
CREATE TABLE conversations (
	id TEXT NOT NULL, 
	token_hash TEXT NOT NULL, 
	site TEXT NOT NULL, 
	subject TEXT, 
	turn TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	created_at DOUBLE NOT NULL, 
	updated_at DOUBLE NOT NULL, lease JSON, tokens BIGINT, digested INTEGER, 
	PRIMARY KEY (id), 
	UNIQUE (token_hash)
);
INSERT INTO "conversations" VALUES('7550548292fb501cc38466d2','d8b39624895843e5628e22e6bc3abc3611c3f9458743e8709673a4a5c33c8916','shop','user-7','open',10,1.7985881563150067329e+09,1.79858815914741396908e+09,NULL,60,NULL);
INSERT INTO "conversations" VALUES('9ff62211f8ace4e72f224eec','e46653df269bf06ba5d31aa328c3f84f30d8f5dc89cb343f8dfa45729527c689','shop','user-7','open',2,1.79858816282450461382e+09,1.79858816316268968578e+09,NULL,15,NULL);
CREATE TABLE counters (
	"key" TEXT NOT NULL, 
	ends_at DOUBLE NOT NULL, 
	count BIGINT NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "counters" VALUES('2ac6a5cec81eb30babadb3a0a3570a11343550054a9f9be5132b5b375eb70b02',1798588200.0,2);
INSERT INTO "counters" VALUES('c051e41866df5eac8af77bc774416b1797d16ddb4b6abe4dc593e045076e8c74',1798588200.0,5);
INSERT INTO "counters" VALUES('19fcd4fbbf75350f84aa31ea749a65827669310fb2d2a36bc7be27c268b257a3',1798588200.0,5);
INSERT INTO "counters" VALUES('2e2032aa0165cdf4ad3e43b2977050e1b05b02bbfcf2702a800c32d6fd32a6fe',1798588800.0,75);
INSERT INTO "counters" VALUES('9ddc459857f8def73cbcc0f8d85346a568b4d2a393bfbf40261f06b966a39b7c',1798588800.0,75);
INSERT INTO "counters" VALUES('894f2d34108daa0b2edb658fde442455e9a09b7f2aebff7e97bea537b2549881',1798588800.0,75);
CREATE TABLE days (
	day INTEGER NOT NULL, 
	site TEXT NOT NULL, 
	conversations BIGINT NOT NULL, 
	answered BIGINT NOT NULL, 
	unanswered BIGINT NOT NULL, 
	helpful BIGINT NOT NULL, 
	unhelpful BIGINT NOT NULL, 
	PRIMARY KEY (day, site)
);
CREATE TABLE digests (
	id TEXT NOT NULL, 
	site TEXT NOT NULL, 
	subject TEXT, 
	updated_at DOUBLE NOT NULL, 
	failed BOOLEAN NOT NULL, 
	declined BOOLEAN NOT NULL, 
	unanswered BOOLEAN NOT NULL, 
	helpful BOOLEAN NOT NULL, 
	unhelpful BOOLEAN NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES conversations (id) ON DELETE CASCADE
);
CREATE TABLE messages (
	conversation_id TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	role TEXT NOT NULL, 
	text TEXT NOT NULL, 
	memo JSON, 
	created_at DOUBLE NOT NULL, ending TEXT, rating TEXT, comment TEXT, mishap TEXT, gave_up BOOLEAN, choices JSON, 
	PRIMARY KEY (conversation_id, position), 
	FOREIGN KEY(conversation_id) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "messages" VALUES('7550548292fb501cc38466d2',0,'4024927210-3767292150-2635955311','user','say Grüß dich, 世界.',NULL,1.79858815654853558541e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('7550548292fb501cc38466d2',1,'msg_d7e364a4858b520ab9fbc87b','assistant','Grüß dich, 世界.','{"response": {"parts": [{"content": "Gr\u00fc\u00df dich, \u4e16\u754c.", "id": null, "provider_name": null, "provider_details": null, "citations": null, "part_kind": "text"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-29T23:49:16.745839Z", "request_timestamp": "2026-12-29T23:49:16.626014Z", "duration": "PT0.164582S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:42575/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "stop"}, "provider_response_id": "chatcmpl-1", "finish_reason": "stop", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_stock", "pay", "search_entries", "get_entry"]}',1.79858815659519338608e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('7550548292fb501cc38466d2',2,'3212069769-4030844196-3024358691','user','call [["get_stock", {"sku": "tea"}]]',NULL,1.79858815720531105991e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('7550548292fb501cc38466d2',3,'msg_af1a8e3cb061f9ef5f8c9fa9','assistant','','{"response": {"parts": [{"tool_name": "get_stock", "args": "{\"sku\": \"tea\"}", "tool_call_id": "call_1", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-29T23:49:17.296890Z", "request_timestamp": "2026-12-29T23:49:17.264642Z", "duration": "PT0.046948S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:42575/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-2", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_stock", "pay", "search_entries", "get_entry"]}',1.79858815722292852403e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('7550548292fb501cc38466d2',4,'msg_c2d84f3224e35046b55c0c97','assistant','The results are in.','{"response": {"parts": [{"content": "The results are in.", "id": null, "provider_name": null, "provider_details": null, "citations": null, "part_kind": "text"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-29T23:49:18.105162Z", "request_timestamp": "2026-12-29T23:49:18.066643Z", "duration": "PT0.0558S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:42575/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "stop"}, "provider_response_id": "chatcmpl-3", "finish_reason": "stop", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_stock", "pay", "search_entries", "get_entry"]}',1.79858815805549526216e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('7550548292fb501cc38466d2',5,'1500051916-105547332-691045207','user','call [["pay", {"sum": 9.5}]]',NULL,1.7985881585328953266e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('7550548292fb501cc38466d2',6,'msg_7cea03cc60367a7dd999ce08','assistant','','{"response": {"parts": [{"tool_name": "pay", "args": "{\"sum\": 9.5}", "tool_call_id": "call_2", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-29T23:49:18.592427Z", "request_timestamp": "2026-12-29T23:49:18.555947Z", "duration": "PT0.049357S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:42575/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-4", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_stock", "pay", "search_entries", "get_entry"]}',1.79858815854507112508e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('9ff62211f8ace4e72f224eec',0,'3694520564-2622794465-834379388','user','call [["pay", {"sum": 4}]]',NULL,1.7985881630715973377e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('9ff62211f8ace4e72f224eec',1,'msg_334bc1137281ab3df1d28036','assistant','','{"response": {"parts": [{"tool_name": "pay", "args": "{\"sum\": 4}", "tool_call_id": "call_3", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-29T23:49:23.126467Z", "request_timestamp": "2026-12-29T23:49:23.095877Z", "duration": "PT0.037373S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:42575/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-5", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_stock", "pay", "search_entries", "get_entry"]}',1.79858816308208537102e+09,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE offers (
	site TEXT NOT NULL, 
	name TEXT NOT NULL, 
	offered_at DOUBLE NOT NULL, 
	PRIMARY KEY (site, name)
);
INSERT INTO "offers" VALUES('shop','get_entry',1.79858815657454133036e+09);
INSERT INTO "offers" VALUES('shop','get_stock',1.79858815657454133036e+09);
INSERT INTO "offers" VALUES('shop','pay',1.79858815657454133036e+09);
INSERT INTO "offers" VALUES('shop','search_entries',1.79858815657454133036e+09);
CREATE TABLE questions (
	conversation_id TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	site TEXT NOT NULL, 
	day INTEGER NOT NULL, 
	asked_at DOUBLE NOT NULL, 
	conversations INTEGER NOT NULL, 
	answered INTEGER NOT NULL, 
	unanswered INTEGER NOT NULL, 
	helpful INTEGER NOT NULL, 
	unhelpful INTEGER NOT NULL, 
	verdict TEXT, 
	comment TEXT, 
	PRIMARY KEY (conversation_id, position), 
	FOREIGN KEY(conversation_id) REFERENCES conversations (id) ON DELETE CASCADE
);
CREATE TABLE spending (
	day INTEGER NOT NULL, 
	site TEXT NOT NULL, 
	tokens BIGINT NOT NULL, 
	PRIMARY KEY (day, site)
);
INSERT INTO "spending" VALUES(20816,'shop',75);
CREATE TABLE uses (
	conversation_id TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	site TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	duration_ms DOUBLE, 
	failed INTEGER NOT NULL, 
	PRIMARY KEY (conversation_id, position), 
	FOREIGN KEY(conversation_id) REFERENCES conversations (id) ON DELETE CASCADE
);
CREATE INDEX ix_conversations_updated_at ON conversations (updated_at);
CREATE INDEX ix_undigested ON conversations (updated_at) WHERE coalesce(digested, -1) <> version;
CREATE INDEX ix_open ON calls (deadline) WHERE state IN ('pending', 'awaiting_approval', 'claimed');
CREATE INDEX ix_digests_updated_at ON digests (updated_at);
CREATE INDEX ix_gaps ON questions (asked_at) WHERE unanswered + unhelpful > 0;
CREATE INDEX ix_uses ON uses (name, duration_ms, site, created_at, failed);
CREATE TRIGGER pagehand_days_insert AFTER INSERT ON questions FOR EACH ROW BEGIN 
            INSERT INTO days (day, site, conversations, answered, unanswered, helpful, unhelpful)
            VALUES (NEW.day, NEW.site, NEW.conversations, NEW.answered, NEW.unanswered, NEW.helpful, NEW.unhelpful)
            ON CONFLICT (day, site)
            DO UPDATE SET conversations = days.conversations + excluded.conversations, answered = days.answered + excluded.answered, unanswered = days.unanswered + excluded.unanswered, helpful = days.helpful + excluded.helpful, unhelpful = days.unhelpful + excluded.unhelpful; END;
CREATE TRIGGER pagehand_days_delete AFTER DELETE ON questions FOR EACH ROW BEGIN 
            INSERT INTO days (day, site, conversations, answered, unanswered, helpful, unhelpful)
            VALUES (OLD.day, OLD.site, -OLD.conversations, -OLD.answered, -OLD.unanswered, -OLD.helpful, -OLD.unhelpful)
            ON CONFLICT (day, site)
            DO UPDATE SET conversations = days.conversations + excluded.conversations, answered = days.answered + excluded.answered, unanswered = days.unanswered + excluded.unanswered, helpful = days.helpful + excluded.helpful, unhelpful = days.unhelpful + excluded.unhelpful; END;
CREATE INDEX ix_history ON conversations (substr(subject, 1, 200), site, updated_at, id) WHERE subject IS NOT NULL;
COMMIT;
