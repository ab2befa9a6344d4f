BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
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
	deadline DOUBLE NOT NULL, 
	PRIMARY KEY (conversation_id, message_position, position), 
	FOREIGN KEY(conversation_id) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "calls" VALUES('63d52e1617cd7d55520e762c',3,0,'call_d460d792fcafbb086c8c77f3','get_stock','Counting','{"sku": "tea"}',1,20.0,'succeeded',NULL,'1342607698-2369347525-4085856322','{"tea":3}',NULL,NULL,1.74000000000003041122e+01,1.7983033037330276966e+09,1.79830335376231694225e+09);
INSERT INTO "calls" VALUES('63d52e1617cd7d55520e762c',6,0,'call_23dc27aec88d4ca7e0fdd4e0','pay','pay','{"sum": 9.5}',0,20.0,'claimed','{"question": "Pay 9.5?"}','1342607698-2369347525-4085856322',NULL,NULL,NULL,NULL,1.79830330430293583868e+09,1.79830335450725173947e+09);
CREATE TABLE conversations (
	id TEXT NOT NULL, 
	token_hash TEXT NOT NULL, 
	site TEXT NOT NULL, 
	subject TEXT, 
	turn TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	created_at DOUBLE NOT NULL, 
	updated_at DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (token_hash)
);
INSERT INTO "conversations" VALUES('63d52e1617cd7d55520e762c','bcbc6b8cb4e28bb8879a47f2005b9e8933a6d6ef79b6fbef7de9d4d3f4269dd6','shop','user-7','open',10,1.79830330336944961546e+09,1.79830330450751256941e+09);
CREATE TABLE counters (
	"key" TEXT NOT NULL, 
	ends_at DOUBLE NOT NULL, 
	count BIGINT NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "counters" VALUES('2ac6a5cec81eb30babadb3a0a3570a11343550054a9f9be5132b5b375eb70b02',1798303320.0,1);
INSERT INTO "counters" VALUES('c051e41866df5eac8af77bc774416b1797d16ddb4b6abe4dc593e045076e8c74',1798303320.0,4);
INSERT INTO "counters" VALUES('19fcd4fbbf75350f84aa31ea749a65827669310fb2d2a36bc7be27c268b257a3',1798303320.0,4);
INSERT INTO "counters" VALUES('2e2032aa0165cdf4ad3e43b2977050e1b05b02bbfcf2702a800c32d6fd32a6fe',1798329600.0,60);
CREATE TABLE messages (
	conversation_id TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	role TEXT NOT NULL, 
	text TEXT NOT NULL, 
	memo JSON, 
	created_at DOUBLE NOT NULL, 
	PRIMARY KEY (conversation_id, position), 
	FOREIGN KEY(conversation_id) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "messages" VALUES('63d52e1617cd7d55520e762c',0,'1083475589-141893595-97501542','user','say Grüß dich, 世界.',NULL,1.79830330345145058632e+09);
INSERT INTO "messages" VALUES('63d52e1617cd7d55520e762c',1,'msg_3caeea1f4109029e0bbba54f','assistant','Grüß dich, 世界.','{"response": {"parts": [{"content": "Gr\u00fc\u00df dich, \u4e16\u754c.", "id": null, "provider_name": null, "provider_details": null, "citations": null, "part_kind": "text"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-26T16:41:43.510994Z", "request_timestamp": "2026-12-26T16:41:43.472991Z", "duration": "PT0.045243S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:42071/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "stop"}, "provider_response_id": "chatcmpl-1", "finish_reason": "stop", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}}',1.7983033034644329548e+09);
INSERT INTO "messages" VALUES('63d52e1617cd7d55520e762c',2,'1247716497-4208926083-3809451121','user','call [["get_stock", {"sku": "tea"}]]',NULL,1.79830330370069885258e+09);
INSERT INTO "messages" VALUES('63d52e1617cd7d55520e762c',3,'msg_1629429a8b0379fd8eea5aa7','assistant','','{"response": {"parts": [{"tool_name": "get_stock", "args": "{\"sku\":\"tea\"}", "tool_call_id": "call_1", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-26T16:41:43.724580Z", "request_timestamp": "2026-12-26T16:41:43.707910Z", "duration": "PT0.022599S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:42071/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-2", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}}',1.79830330370334649089e+09);
INSERT INTO "messages" VALUES('63d52e1617cd7d55520e762c',4,'msg_46b5c487b848fb85868dd5d1','assistant','The results are in.','{"response": {"parts": [{"content": "The results are in.", "id": null, "provider_name": null, "provider_details": null, "citations": null, "part_kind": "text"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-26T16:41:43.943360Z", "request_timestamp": "2026-12-26T16:41:43.918025Z", "duration": "PT0.031642S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:42071/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "stop"}, "provider_response_id": "chatcmpl-3", "finish_reason": "stop", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}}',1.79830330390977764128e+09);
INSERT INTO "messages" VALUES('63d52e1617cd7d55520e762c',5,'2822904657-2509513500-549953366','user','call [["pay", {"sum": 9.5}]]',NULL,1.79830330424783587459e+09);
INSERT INTO "messages" VALUES('63d52e1617cd7d55520e762c',6,'msg_03a2c5707b87f23ad6120798','assistant','','{"response": {"parts": [{"tool_name": "pay", "args": "{\"sum\":9.5}", "tool_call_id": "call_2", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-26T16:41:44.289970Z", "request_timestamp": "2026-12-26T16:41:44.258397Z", "duration": "PT0.03784S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:42071/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-4", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}}',1.79830330425367450712e+09);
CREATE TABLE offers (
	site TEXT NOT NULL, 
	name TEXT NOT NULL, 
	offered_at DOUBLE NOT NULL, 
	PRIMARY KEY (site, name)
);
INSERT INTO "offers" VALUES('shop','broken',1.79830330345548987389e+09);
INSERT INTO "offers" VALUES('shop','cancel_order',1.79830330345548987389e+09);
INSERT INTO "offers" VALUES('shop','get_cart',1.79830330345548987389e+09);
INSERT INTO "offers" VALUES('shop','get_entry',1.79830330345548987389e+09);
INSERT INTO "offers" VALUES('shop','get_order',1.79830330345548987389e+09);
INSERT INTO "offers" VALUES('shop','get_price',1.79830330345548987389e+09);
INSERT INTO "offers" VALUES('shop','get_stock',1.79830330345548987389e+09);
INSERT INTO "offers" VALUES('shop','navigate',1.79830330345548987389e+09);
INSERT INTO "offers" VALUES('shop','opening_hours',1.79830330345548987389e+09);
INSERT INTO "offers" VALUES('shop','pay',1.79830330345548987389e+09);
INSERT INTO "offers" VALUES('shop','ping',1.79830330345548987389e+09);
INSERT INTO "offers" VALUES('shop','reserve',1.79830330345548987389e+09);
INSERT INTO "offers" VALUES('shop','search_entries',1.79830330345548987389e+09);
CREATE INDEX ix_conversations_updated_at ON conversations (updated_at);
COMMIT;
