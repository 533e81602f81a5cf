-- A run that is half done, in the tables of the first migration. Never change this file.
CREATE TABLE agentready.migration (version integer PRIMARY KEY);
INSERT INTO agentready.migration VALUES (1);

CREATE TABLE agentready.run (
    id         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name       text NOT NULL UNIQUE,
    has_paths  boolean NOT NULL DEFAULT false,
    suite      text,
    checks     text[],
    keep_path  boolean
);

CREATE TABLE agentready.site (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run_id   integer NOT NULL REFERENCES agentready.run ON DELETE CASCADE,
    digest   bytea NOT NULL,
    url      text NOT NULL,
    domain   text NOT NULL,
    state    text NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'queued', 'done', 'failed')),
    attempts integer NOT NULL DEFAULT 0,
    failure  text,
    UNIQUE (digest, run_id)
);
CREATE INDEX site_line ON agentready.site (domain, run_id, state, id) WHERE state IN ('queued', 'waiting');
CREATE INDEX site_queued ON agentready.site (run_id) WHERE state = 'queued';
CREATE INDEX site_failed ON agentready.site (run_id, id) WHERE state = 'failed';

CREATE TABLE agentready.report (
    run_id  integer NOT NULL REFERENCES agentready.run ON DELETE CASCADE,
    site_id bigint NOT NULL,
    line    bytea NOT NULL,
    PRIMARY KEY (run_id, site_id)
);

CREATE TABLE agentready.lease (
    domain     text PRIMARY KEY,
    run_id     integer NOT NULL,
    token      text,
    expires_at timestamptz NOT NULL,
    wanted_by  integer
);

INSERT INTO agentready.run (name, suite, checks, keep_path) VALUES ('old', 'test@1', '{"a@1.0.0 (expected, weight 1)"}', true);
INSERT INTO agentready.site (run_id, digest, url, domain, state) VALUES
    (1, sha256('https://a.example'), 'https://a.example', 'a.example', 'done'),
    (1, sha256('https://b.example'), 'https://b.example', 'b.example', 'queued'),
    (1, sha256('https://www.b.example'), 'https://www.b.example', 'b.example', 'waiting');
INSERT INTO agentready.report VALUES
    (1, 1, E'{"format_version":1,"target":"https://a.example","status":"pass","score":null,"incomplete":false,"duration_ms":0,"checks":[],"requests":[]}\n');
INSERT INTO agentready.river_job (kind, args, queue, max_attempts) VALUES ('agentready_scan', '{"site":2}', 'run-1', 10000);
