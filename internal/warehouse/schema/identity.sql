CREATE TABLE hubtally_file ( -- One row that marks this file as a hubtally warehouse
    format_version INTEGER NOT NULL, -- How many migrations have been applied
    github_host VARCHAR, -- The GitHub host that the data came from
    models_digest VARCHAR -- Identifies the models that the file holds
);
INSERT INTO hubtally_file VALUES (0, NULL, NULL);
