package sample

import "time"

type teamPlan struct{ name, founders, hires string }

func teamPlans() []teamPlan {
	return []teamPlan{
		{"Platform", "amber-otter brisk-heron coral-lynx " + deletedLogin + " dusky-wren", "eager-newt fleet-ibis glad-marten"},
		{"Web", "hazel-finch ivory-seal jolly-koi roving-tern keen-vole", "lunar-moth misty-crane nimble-yak"},
		{"Mobile", "olive-puffin plucky-stoat quiet-bison", "rusty-egret sunny-tapir"},
		{"Data", "tidy-badger umber-swift vivid-orca", "witty-lemur young-plover"},
	}
}

const outsiderLogins = "wild-dingo stray-kestrel polar-hare reef-eel night-civet dune-fox tall-okapi river-mink moss-toad"

type productPlan struct {
	name, description, language, teamName string
	stars                                 int           // 0 for a private repository
	weight                                int           // its share of the work
	reviewWait                            time.Duration // typical, in working time
	mergeCommits                          bool          // otherwise it squashes
	deploys                               bool          // to environments, which one product does
	prereleasesOnly                       bool          // so nothing tells when it ships
	jobs                                  []jobPlan     // beside lint and unit tests
	extension, parts, dependencies        string
}

func productPlans() []productPlan {
	const goModules, npmPackages = "pgx grpc-go x/net x/crypto otel", "vite typescript eslint vitest postcss"
	return []productPlan{
		{
			name: "api", description: "Orders, billing and accounts", language: "Go", teamName: "Platform",
			weight: 7, reviewWait: 100 * time.Minute, extension: "go", dependencies: goModules,
			deploys: true, jobs: []jobPlan{{"integration tests", 8 * time.Minute, 0.14}},
			parts: "invoice export, webhook delivery, order search, token refresh, audit log, refund flow, tax lookup, rate limiter, account merge, stock sync",
		},
		{
			name: "web", description: "The storefront", language: "TypeScript", teamName: "Web",
			weight: 7, reviewWait: 70 * time.Minute, extension: "tsx", dependencies: npmPackages,
			jobs:  []jobPlan{{"browser tests", 6 * time.Minute, 0.03}},
			parts: "checkout form, product gallery, cart drawer, date picker, order history, sign-up page, search box, address book, coupon field, wish list",
		},
		{
			name: "mobile", description: "The shopping app", language: "Kotlin", teamName: "Mobile",
			weight: 4, reviewWait: 5 * time.Hour, mergeCommits: true, extension: "kt", dependencies: "okhttp coil room gradle",
			jobs:  []jobPlan{{"build the apps", 38 * time.Minute, 0}},
			parts: "barcode scanner, offline cart, push inbox, parcel tracker, onboarding tour, payment sheet, store map, photo upload",
		},
		{
			name: "pipeline", description: "Nightly data jobs", language: "Python", teamName: "Data",
			weight: 4, reviewWait: 3 * time.Hour, prereleasesOnly: true, extension: "py", dependencies: "pyarrow numpy urllib3 pytest",
			parts: "revenue rollup, event loader, churn model, nightly backfill, currency table, demand forecast, session stitcher, partner feed",
		},
		{
			name: "cli", description: "Acme from the terminal", language: "Go", teamName: "Platform", stars: 1280,
			weight: 2, reviewWait: 4 * time.Hour, extension: "go", dependencies: goModules,
			parts: "login command, config loader, shell completion, table output, update check, import command",
		},
		{
			name: "sdk-js", description: "The JavaScript client", language: "TypeScript", teamName: "Web", stars: 430,
			weight: 2, reviewWait: 3 * time.Hour, extension: "ts", dependencies: npmPackages,
			parts: "page iterator, upload helper, webhook verifier, error parser, browser bundle, request signer",
		},
		{
			name: "legacy-admin", description: "The old back office", language: "Ruby", teamName: "Platform",
			weight: 1, reviewWait: 6 * time.Hour, mergeCommits: true, extension: "rb", dependencies: "rack nokogiri puma",
			parts: "staff login, report builder, bulk editor, mail preview",
		},
	}
}

// Made-up text, a choice to a line. %s stands for a part of the product.
const (
	bugTitles = `%s hangs on a slow connection
%s shows stale data after a retry
Crash in the %s when the input is empty
%s ignores the time zone
Duplicate entries in the %s
%s fails for names with accents
Memory use of the %s keeps growing
%s is wrong at the end of the month`
	fixTitles = `Fix a race in the %s
Handle empty input in the %s
Stop the %s from retrying forever
Fix time zones in the %s
Guard the %s against missing fields
Fix an off-by-one in the %s
Release connections held by the %s`
	wishTitles = `Let the %s work in bulk
%s should remember its settings
Support more currencies in the %s
Show progress in the %s
%s needs a preview
Make the %s usable for large accounts`
	featureTitles = `Add filters to the %s
Cache results in the %s
Put the new %s behind a flag
Add a preview to the %s
Translate the %s
Report metrics from the %s
Batch requests in the %s
Roll out the new %s`
	choreTitles = `Tidy the %s
Document the %s
Add tests for the %s
Remove dead code from the %s
Speed up the tests of the %s
Split the %s into smaller parts
Improve logging in the %s
Drop the old flag for the %s`
	commitMessages = `Add a test
Handle the error case
Rename for clarity
Fix lint
Cover an edge case
Update the docs`
	pullBodies = `Tested locally and on staging.
Small and safe to revert.
Best read commit by commit.
No change for existing users.`
	issueBodies = `Two customers raised this in the past week.
Seen on the latest release.
Came up in planning; details to follow.
There is a workaround, but it is slow.`
	inlineRemarks = `Can this be null here?
This needs a test.
Could we reuse the existing helper?
Nit: the name is misleading.
What happens on a timeout?
This runs once per row; can it move out of the loop?`
	answers = `Good catch, fixed.
Done.
I'd rather leave that for a follow-up.
Added a test for it.`
	pullRemarks = `Deployed to staging for a look.
The failing check looks unrelated.
Does this need a migration?
Let's ship this after the release.`
	issueRemarks = `Thanks, I can reproduce this.
Which version is this on?
Adding this to the next planning round.
This would help us too.
I have an idea of where to start.`
)
