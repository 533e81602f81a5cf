CREATE TABLE agentready.run (
    id         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name       text NOT NULL UNIQUE,
    -- Whether a site of the run has a path.
    has_paths  boolean NOT NULL DEFAULT false,
    -- The first worker sets these three.
    suite      text,
    checks     text[],
    keep_path  boolean
);

CREATE TABLE agentready.site (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run_id   integer NOT NULL REFERENCES agentready.run ON DELETE CASCADE,
    -- The SHA-256 of url, which may be too long for an index.
    digest   bytea NOT NULL,
    url      text NOT NULL,
    domain   text NOT NULL,
    -- A queued site has a job. The others of its run and domain wait behind it.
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
    -- One line of JSON. jsonb would reorder it, and refuse \u0000.
    line    bytea NOT NULL,
    PRIMARY KEY (run_id, site_id)
);

CREATE TABLE agentready.lease (
    domain     text PRIMARY KEY,
    run_id     integer NOT NULL,
    -- Null while the domain is only set aside for run_id.
    token      text,
    expires_at timestamptz NOT NULL,
    -- The run that has the next turn.
    wanted_by  integer
);
