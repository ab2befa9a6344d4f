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
INSERT INTO "calls" VALUES('88702150984ff31204a42c0d',1,0,'call_096f851cc21bd5b2d0360ca4','get_order','Checking your order','{"id": "\u00e9-7 \ud83d\udce6"}',1,30.0,'succeeded',NULL,'frame','{"status":"shipped"}',NULL,NULL,NULL,1.7985888365650308132e+09,1.79858889659561157221e+09,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "calls" VALUES('88702150984ff31204a42c0d',1,1,'call_2581d4b2f82abdd1e3f620b8','get_order','Checking your order','{"id": "\u00e9-7 \ud83d\udce6"}',1,30.0,'failed',NULL,'frame','{"error":"No such order."}',NULL,NULL,NULL,1.79858883656649017326e+09,1.7985888966506583691e+09,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "calls" VALUES('88702150984ff31204a42c0d',4,0,'call_607644ddcb419ad072334708','cancel_order','cancel_order','{}',0,30.0,'declined','{"question": "Cancel the order?"}',NULL,'{"error":"Tool \"cancel_order\" did not run: the visitor declined it."}',NULL,NULL,NULL,1.79858883686027812959e+09,1.79859243686027812959e+09,'notRun',NULL,NULL,0,NULL,NULL);
INSERT INTO "calls" VALUES('88702150984ff31204a42c0d',7,0,'call_e2056553668f0f093a81948a','pay','pay','{"sum": 9.5}',0,30.0,'cancelled',NULL,NULL,'{"error":"Tool \"pay\" did not run: the visitor pressed Stop."}',NULL,NULL,NULL,1.79858883706399941444e+09,1.7985924370639994144e+09,'notRun',NULL,NULL,0,NULL,NULL);
INSERT INTO "calls" VALUES('0edeae57bde8624cdcdcc737',1,0,'call_5fd18822cd68a263778f270e','pay','pay','{"sum": 9.5}',0,30.0,'unknown',NULL,'frame','{"error":"Tool \"pay\" was interrupted: its page closed or stopped answering. The handler ran but did not finish. The action may have happened: check before trying again, and tell the visitor.","outcome":"unknown"}','"paid, but late"',NULL,NULL,1.79858883720996499066e+09,1.79858889724009418488e+09,'interrupted',NULL,NULL,0,NULL,NULL);
INSERT INTO "calls" VALUES('75eb78a0ac29130d7c4687d4',1,0,'call_b90ae8bf563d82b8b55f4427','pay','pay','{"sum": 9.5}',0,30.0,'expired',NULL,NULL,'{"error":"Tool \"pay\" did not run: it expired before it started."}',NULL,NULL,NULL,1.79858523643525409696e+09,1.798588836435254097e+09,'notRun',NULL,NULL,0,NULL,NULL);
INSERT INTO "calls" VALUES('7c8db2f4ea565bc556ad400d',1,0,'call_66a1aa79362c75ba798cae83','pay','pay','{"sum": 9.5}',0,30.0,'claimed',NULL,'frame',NULL,NULL,NULL,NULL,1.79858883770919418336e+09,1.79858889778074336049e+09,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "calls" VALUES('7c8db2f4ea565bc556ad400d',1,1,'call_038ab0c703b3f6c4b5191888','get_order','Checking your order','{"id": "\u00e9-7 \ud83d\udce6"}',1,30.0,'pending',NULL,NULL,NULL,NULL,NULL,NULL,1.79858883770957803721e+09,1.79859243770957803721e+09,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "calls" VALUES('7c8db2f4ea565bc556ad400d',1,2,'call_22b5212443ad314697e30c57','cancel_order','cancel_order','{}',0,30.0,'awaiting_approval','{"question": "Cancel the order?", "form": {"parameters": {"type": "object", "properties": {}}, "template": "Cancel the order?", "asks": []}}',NULL,NULL,NULL,NULL,NULL,1.79858883770974302285e+09,1.79859243770974302299e+09,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "calls" VALUES('af7b4898b21f75bd4cc1353c',1,0,'call_14366cc302c0f8bd392c8e6a','cancel_order','cancel_order','{}',0,30.0,'awaiting_approval','{"question": "Cancel the order?", "form": {"parameters": {"type": "object", "properties": {}}, "template": "Cancel the order?", "asks": []}}',NULL,NULL,NULL,NULL,NULL,1.79858883792103815078e+09,1.79859243792103815073e+09,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "calls" VALUES('6e1ca0b323ed2d3be8a01a69',1,0,'call_ae5c84998d388998d4ca47f2','search_entries','Searching the help articles','{"query": "When do I get my refund?"}',1,30.0,'succeeded',NULL,'server','{"entries":[{"id":"refunds","title":"Refunds","passage":"A refund reaches your card within five days of the return.","score":0.678}]}',NULL,'[{"id": "refunds", "title": "Refunds", "url": null}]',6.76906399985455209389e+00,1.79858883806310296052e+09,1.7985888980631029606e+09,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "calls" VALUES('7880a3ec12b944b8cc55b217',3,0,'call_230fbd47ab7180f7c40ed8e1','pay','pay','{"sum": 9.5}',0,30.0,'claimed',NULL,'frame@phone',NULL,NULL,NULL,NULL,1.79858883857981085782e+09,1.79858889860895276068e+09,NULL,NULL,NULL,0,NULL,NULL);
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
INSERT INTO "conversations" VALUES('88702150984ff31204a42c0d','f038085bd71553d14b0c788eae34d96cd40eb0af056d7fcef5729547abfc80f9','shop',NULL,'stopped',14,1.79858883593463158602e+09,1.79858883709878206256e+09,NULL,75,NULL);
INSERT INTO "conversations" VALUES('0edeae57bde8624cdcdcc737','0992e83b8a9a8c189341c1987c7f8193633d770e50ba50392c4277868660e85d','shop',NULL,'closed',5,1.79858883712702131269e+09,1.79858883735470867154e+09,NULL,30,NULL);
INSERT INTO "conversations" VALUES('75eb78a0ac29130d7c4687d4','6cb4832581fc7c610ff64531fa58b2b5af98ab6a03ea59c3e063ebb2215aaa44','shop',NULL,'open',3,1.79858883741985130311e+09,1.79858883756562519073e+09,NULL,15,NULL);
INSERT INTO "conversations" VALUES('7c8db2f4ea565bc556ad400d','5750369b99c7efb47d04df4e157e7bb6fb063eab416b03516fcc7761dde6e026','shop',NULL,'open',3,1.79858883758470082287e+09,1.79858883778111433983e+09,NULL,15,NULL);
INSERT INTO "conversations" VALUES('af7b4898b21f75bd4cc1353c','864be195cdf10f3b9fac312cca3fa629d36ac4a3eb0800d72198a2c311f53410','shop',NULL,'open',2,1.79858883783013796808e+09,1.79858883792767715453e+09,NULL,15,NULL);
INSERT INTO "conversations" VALUES('6e1ca0b323ed2d3be8a01a69','e237f8e9a939994af3d265f997375f019e065bf53bcfe4e3d0625faf511546ed','shop',NULL,'closed',5,1.79858883796805095675e+09,1.79858883822914743418e+09,NULL,45,NULL);
INSERT INTO "conversations" VALUES('0c036f5e7e22a66366165acc','6f32f3656acdc4cae2ad5b53d9044597a1635627a1659384657bf272c1042aec','shop','user-7','closed',2,1.79858883826888322826e+09,1.79858883833946371078e+09,NULL,15,NULL);
INSERT INTO "conversations" VALUES('7880a3ec12b944b8cc55b217','342f1c59cf91991ac82cbd8871cca9469e99b973aef5329022bf271d96fcf226','shop','user-7','open',5,1.79858883838315868376e+09,1.79858883860928845405e+09,NULL,30,NULL);
CREATE TABLE counters (
	"key" TEXT NOT NULL, 
	ends_at DOUBLE NOT NULL, 
	count BIGINT NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "counters" VALUES('2cca81fd3d4454dcbf3bfd5d0da76b6d0baef47e4851bd7db88ad9a781b49a2e',1798588860.0,8);
INSERT INTO "counters" VALUES('e74ff4588f4005fa81d0f8907ecfd18d4374db8bf8e703acfc39f44f9115d9a4',1798588860.0,15);
INSERT INTO "counters" VALUES('4a87bd70beaa2010f8b3fc9a34bd37fbdf03353c9f9d99cc2ef06070ee8c96d7',1798588860.0,5);
INSERT INTO "counters" VALUES('2e2032aa0165cdf4ad3e43b2977050e1b05b02bbfcf2702a800c32d6fd32a6fe',1798675200.0,240);
INSERT INTO "counters" VALUES('9459beac4a8222d3152bac2c68c6918523abcfd6306247d44a50f6da360a2815',1798675200.0,240);
INSERT INTO "counters" VALUES('70c248dcec36ceace57920de0ad46efdaac413ba6e8a5b65629fe859a0799a7d',1798675200.0,75);
INSERT INTO "counters" VALUES('f31d6377d1f244c128e8dee3ec87fdd39626a88d6a302edfd090ce5e11d5ac5a',1798588860.0,2);
INSERT INTO "counters" VALUES('4c376658d6fc07c84f7b03f733725928a612dffaea39c3c67dc44c3ed42e2c10',1798675200.0,30);
INSERT INTO "counters" VALUES('87c5292bb237d7ab23de3c9e858bcad34a3fb38b305a4bfd46950f7539177979',1798585260.0,1);
INSERT INTO "counters" VALUES('714ce614d79c0de6ddaf6042f7998c4e093c3117db3d60777eb6cd243e14dad8',1798588800.0,15);
INSERT INTO "counters" VALUES('b2ec5ccf8c536cdf1ffbd183a62d19c6fad9d88ba4b16d9ea5f258e384df002b',1798588860.0,1);
INSERT INTO "counters" VALUES('a1bf9675ce03ec981b34492bcecc24c4f57ee0a0f3a24b9c1fbd8c7522647aa4',1798675200.0,15);
INSERT INTO "counters" VALUES('2a0a7209d19cbbfe6eca461dc263d23915b7edda46b54c16095e3fa765039554',1798588860.0,1);
INSERT INTO "counters" VALUES('69c780724bea3c181f76290b020d0f25b802d2f014cc43d3eef894f135201510',1798675200.0,15);
INSERT INTO "counters" VALUES('cc27da35ca04496477674a611fa9e7017445ff54885ef889c770efd02775952a',1798588860.0,2);
INSERT INTO "counters" VALUES('260635dc479a776c3ddb93a24c4bbabf11728cba14e415867dd432cd490b8348',1798675200.0,45);
INSERT INTO "counters" VALUES('19fcd4fbbf75350f84aa31ea749a65827669310fb2d2a36bc7be27c268b257a3',1798588860.0,3);
INSERT INTO "counters" VALUES('894f2d34108daa0b2edb658fde442455e9a09b7f2aebff7e97bea537b2549881',1798675200.0,45);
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
INSERT INTO "messages" VALUES('88702150984ff31204a42c0d',0,'3a5d0884806c447e954a68bc228fcf60','user','call [["get_order", {"id": "\u00e9-7 \ud83d\udce6"}], ["get_order", {"id": "\u00e9-7 \ud83d\udce6"}]]',NULL,1.79858883599102759359e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('88702150984ff31204a42c0d',1,'msg_da97c5b496c0687bfd53da87','assistant','','{"response": {"parts": [{"tool_name": "get_order", "args": "{\"id\": \"\\u00e9-7 \\ud83d\\udce6\"}", "tool_call_id": "call_1", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}, {"tool_name": "get_order", "args": "{\"id\": \"\\u00e9-7 \\ud83d\\udce6\"}", "tool_call_id": "call_2", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:36.513381Z", "request_timestamp": "2026-12-30T00:00:36.464172Z", "duration": "PT0.083095S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-1", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883645439743999e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('88702150984ff31204a42c0d',2,'msg_28748b377c216c7634db3722','assistant','The results are in.','{"response": {"parts": [{"content": "The results are in.", "id": null, "provider_name": null, "provider_details": null, "citations": null, "part_kind": "text"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:36.729611Z", "request_timestamp": "2026-12-30T00:00:36.711440Z", "duration": "PT0.034464S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "stop"}, "provider_response_id": "chatcmpl-2", "finish_reason": "stop", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883670045232769e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('88702150984ff31204a42c0d',3,'9c5a005b13eb4036b4ac96485c724c76','user','call [["cancel_order", {}]]',NULL,1798588836.77787,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('88702150984ff31204a42c0d',4,'msg_5cfab3dd52f2da40adb1f6e7','assistant','','{"response": {"parts": [{"tool_name": "cancel_order", "args": "{}", "tool_call_id": "call_3", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:36.836551Z", "request_timestamp": "2026-12-30T00:00:36.804997Z", "duration": "PT0.042951S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-3", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883679828190807e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('88702150984ff31204a42c0d',5,'msg_646c6a7f78f3bfafe8098222','assistant','The results are in.','{"response": {"parts": [{"content": "The results are in.", "id": null, "provider_name": null, "provider_details": null, "citations": null, "part_kind": "text"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:36.929789Z", "request_timestamp": "2026-12-30T00:00:36.902380Z", "duration": "PT0.037622S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "stop"}, "provider_response_id": "chatcmpl-4", "finish_reason": "stop", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883689842844006e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('88702150984ff31204a42c0d',6,'66a907fab0b0446bbe7694ea847c1682','user','call [["pay", {"sum": 9.5}]]',NULL,1.79858883699147868153e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('88702150984ff31204a42c0d',7,'msg_ea7ff5fbea97d9f68f5381d0','assistant','','{"response": {"parts": [{"tool_name": "pay", "args": "{\"sum\": 9.5}", "tool_call_id": "call_4", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:37.029033Z", "request_timestamp": "2026-12-30T00:00:37.008599Z", "duration": "PT0.038423S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-5", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883700205492974e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('0edeae57bde8624cdcdcc737',0,'c17750e67263434bb1f37cc853deac92','user','call [["pay", {"sum": 9.5}]]',NULL,1.79858883715739250189e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('0edeae57bde8624cdcdcc737',1,'msg_d96eae8b36b4413e8f2d2ea9','assistant','','{"response": {"parts": [{"tool_name": "pay", "args": "{\"sum\": 9.5}", "tool_call_id": "call_5", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:37.192920Z", "request_timestamp": "2026-12-30T00:00:37.171628Z", "duration": "PT0.031535S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-6", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.7985888371673238277e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('0edeae57bde8624cdcdcc737',2,'msg_19c82b40b11361f70bbd2cb4','assistant','The results are in.','{"response": {"parts": [{"content": "The results are in.", "id": null, "provider_name": null, "provider_details": null, "citations": null, "part_kind": "text"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:37.336073Z", "request_timestamp": "2026-12-30T00:00:37.320559Z", "duration": "PT0.023795S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "stop"}, "provider_response_id": "chatcmpl-7", "finish_reason": "stop", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883731381273269e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('75eb78a0ac29130d7c4687d4',0,'d8da0ff16bc8451289c99fe57f21e5db','user','call [["pay", {"sum": 9.5}]]',NULL,1.79858523643525409696e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('75eb78a0ac29130d7c4687d4',1,'msg_965c2db255ff51d5d4cc3160','assistant','','{"response": {"parts": [{"tool_name": "pay", "args": "{\"sum\": 9.5}", "tool_call_id": "call_6", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:37.505500Z", "request_timestamp": "2026-12-30T00:00:37.476916Z", "duration": "PT0.039486S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-8", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858523643525409696e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('7c8db2f4ea565bc556ad400d',0,'ec9fdf853b9f43e481607d98cea14b17','user','call [["pay", {"sum": 9.5}], ["get_order", {"id": "\u00e9-7 \ud83d\udce6"}], ["cancel_order", {}]]',NULL,1.79858883762652730937e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('7c8db2f4ea565bc556ad400d',1,'msg_62311981c070a44249854e89','assistant','','{"response": {"parts": [{"tool_name": "pay", "args": "{\"sum\": 9.5}", "tool_call_id": "call_7", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}, {"tool_name": "get_order", "args": "{\"id\": \"\\u00e9-7 \\ud83d\\udce6\"}", "tool_call_id": "call_8", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}, {"tool_name": "cancel_order", "args": "{}", "tool_call_id": "call_9", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:37.676978Z", "request_timestamp": "2026-12-30T00:00:37.654696Z", "duration": "PT0.042229S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-9", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883764091873167e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('af7b4898b21f75bd4cc1353c',0,'93f92c87a7554262b82254dccb0dcbde','user','call [["cancel_order", {}]]',NULL,1798588837.86903,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('af7b4898b21f75bd4cc1353c',1,'msg_48b845cadb868026eea56d31','assistant','','{"response": {"parts": [{"tool_name": "cancel_order", "args": "{}", "tool_call_id": "call_10", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:37.901476Z", "request_timestamp": "2026-12-30T00:00:37.885321Z", "duration": "PT0.027499S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-10", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883787710428238e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('6e1ca0b323ed2d3be8a01a69',0,'1fc51b7a7faf427c903ed43ac430dc00','user','call [["search_entries", {"query": "When do I get my refund?"}]]',NULL,1.79858883800858521465e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('6e1ca0b323ed2d3be8a01a69',1,'msg_cc156a6aa28d4427737f6aff','assistant','','{"response": {"parts": [{"tool_name": "search_entries", "args": "{\"query\": \"When do I get my refund?\"}", "tool_call_id": "call_11", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:38.045805Z", "request_timestamp": "2026-12-30T00:00:38.024336Z", "duration": "PT0.027662S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-11", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883801894450186e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('6e1ca0b323ed2d3be8a01a69',2,'msg_b1de35133f9b2c9b80729c08','assistant','The results are in.','{"response": {"parts": [{"content": "The results are in.", "id": null, "provider_name": null, "provider_details": null, "citations": null, "part_kind": "text"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:38.111072Z", "request_timestamp": "2026-12-30T00:00:38.087755Z", "duration": "PT0.046718S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "stop"}, "provider_response_id": "chatcmpl-12", "finish_reason": "stop", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883808190059662e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('6e1ca0b323ed2d3be8a01a69',3,'3740ba0d29574c14bbf4278ca1d3903f','user','say Within five days. [source:refunds]',NULL,1.79858883817241215702e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('6e1ca0b323ed2d3be8a01a69',4,'msg_5efb0b88adbeb9a518020a95','assistant','Within five days. [source:refunds]','{"response": {"parts": [{"content": "Within five days. [source:refunds]", "id": null, "provider_name": null, "provider_details": null, "citations": null, "part_kind": "text"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:38.197838Z", "request_timestamp": "2026-12-30T00:00:38.181648Z", "duration": "PT0.028229S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "stop"}, "provider_response_id": "chatcmpl-13", "finish_reason": "stop", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883817933893202e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('0c036f5e7e22a66366165acc',0,'ebb360ff34f946129d060b082244b635','user','say Grüß dich, 世界.',NULL,1.79858883829614830019e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('0c036f5e7e22a66366165acc',1,'msg_e013c1752cd5709bb2d90b38','assistant','Grüß dich, 世界.','{"response": {"parts": [{"content": "Gr\u00fc\u00df dich, \u4e16\u754c.", "id": null, "provider_name": null, "provider_details": null, "citations": null, "part_kind": "text"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:38.323284Z", "request_timestamp": "2026-12-30T00:00:38.311225Z", "duration": "PT0.02167S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "stop"}, "provider_response_id": "chatcmpl-14", "finish_reason": "stop", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883830417942998e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('7880a3ec12b944b8cc55b217',0,'d5b0eaa824684332a59edd8054add28e','user','say Grüß dich, 世界.',NULL,1.79858883840728926662e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('7880a3ec12b944b8cc55b217',1,'msg_071a97c50d402cf6f9d475ca','assistant','Grüß dich, 世界.','{"response": {"parts": [{"content": "Gr\u00fc\u00df dich, \u4e16\u754c.", "id": null, "provider_name": null, "provider_details": null, "citations": null, "part_kind": "text"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:38.436274Z", "request_timestamp": "2026-12-30T00:00:38.422994Z", "duration": "PT0.020883S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "stop"}, "provider_response_id": "chatcmpl-15", "finish_reason": "stop", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883841636443138e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('7880a3ec12b944b8cc55b217',2,'6956277ed1954747b68d255247046a6d','user','call [["pay", {"sum": 9.5}]]',NULL,1.79858883849942827225e+09,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "messages" VALUES('7880a3ec12b944b8cc55b217',3,'msg_ab1c307056881b8c3b3b6c44','assistant','','{"response": {"parts": [{"tool_name": "pay", "args": "{\"sum\": 9.5}", "tool_call_id": "call_12", "tool_kind": null, "ui_visibility": null, "id": null, "provider_name": null, "provider_details": null, "part_kind": "tool-call"}], "usage": {"input_tokens": 10, "cache_write_tokens": 0, "cache_write_1h_tokens": 0, "cache_read_tokens": 0, "output_tokens": 5, "output_reasoning_tokens": 0, "input_audio_tokens": 0, "cache_audio_read_tokens": 0, "output_audio_tokens": 0, "audio_seconds": 0.0, "details": {}, "cost": null}, "model_name": "llama3.2:3b", "model_id": null, "timestamp": "2026-12-30T00:00:38.552516Z", "request_timestamp": "2026-12-30T00:00:38.531408Z", "duration": "PT0.022601S", "kind": "response", "provider_name": "endpoint", "provider_url": "http://127.0.0.1:35819/v1/", "pricing_provider": null, "canonical_system": null, "provider_details": {"timestamp": "2023-11-14T22:13:20Z", "finish_reason": "tool_calls"}, "provider_response_id": "chatcmpl-16", "finish_reason": "tool_call", "run_id": null, "conversation_id": null, "metadata": null, "workspace_ref": null, "history_digest": null, "failed_attempts": null, "state": "complete"}, "tools": ["get_order", "pay", "cancel_order", "search_entries", "get_entry"]}',1.79858883852297711373e+09,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE offers (
	site TEXT NOT NULL, 
	name TEXT NOT NULL, 
	offered_at DOUBLE NOT NULL, 
	PRIMARY KEY (site, name)
);
INSERT INTO "offers" VALUES('shop','cancel_order',1.79858883644045472148e+09);
INSERT INTO "offers" VALUES('shop','get_entry',1.79858883644045472148e+09);
INSERT INTO "offers" VALUES('shop','get_order',1.79858883644045472148e+09);
INSERT INTO "offers" VALUES('shop','pay',1.79858883644045472148e+09);
INSERT INTO "offers" VALUES('shop','search_entries',1.79858883644045472148e+09);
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
INSERT INTO "spending" VALUES(20817,'shop',225);
INSERT INTO "spending" VALUES(20816,'shop',15);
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
