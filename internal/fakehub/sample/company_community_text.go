package sample

// Both lists have twenty words, and no pair of them is a login of the staff.
const (
	newcomerMoods   = "bold calm deft fond hardy kind lithe merry neat perky quick rapid sleek spry stout terse upbeat warm wise zesty"
	newcomerAnimals = "alpaca beaver condor dormouse ermine ferret gannet hoopoe impala jackal kiwi llama magpie narwhal ocelot pika quokka raven shrew toucan"
)

// helpTopic is a question with its answer. In the title, %s stands for a part of the product.
type helpTopic struct{ title, body, answer string }

func helpTopics() []helpTopic {
	return []helpTopic{
		{
			"How do I use the %s behind a proxy?",
			"At work every request fails with `certificate signed by unknown authority`. At home it is fine.",
			"Set `HTTPS_PROXY`, and point `ACME_CA_FILE` at your proxy's root certificate.",
		},
		{
			"Can I raise the timeout of the %s?",
			"Our account has about 80,000 orders, and it stops with `context deadline exceeded` after 30 seconds.",
			"Yes, in the config file:\n\n```toml\ntimeout = \"5m\"\n```\n\nA smaller page size helps too.",
		},
		{
			"Why does the %s hit the rate limit in CI?",
			"Six jobs run side by side, and one of them always gets `429 Too Many Requests`.",
			"The rate limit is per token. Give each job its own, or turn on retries, which heed `Retry-After`.",
		},
		{
			"Does the %s work offline?",
			"Our warehouse loses its connection for hours at a time. Is there a cache that we could rely on?",
			"Reads come from the cache for a day. Writes need a connection, so queue them on your side.",
		},
		{
			"Which time zone does the %s use?",
			"Orders from late in the evening show up under the next day.",
			"Everything is in UTC unless you set `ACME_TZ`, for example to `Europe/Lisbon`.",
		},
		{
			"What changes for the %s when I upgrade?",
			"We are several releases behind, and I cannot find a migration guide.",
			"Only two things:\n\n- `api_key` is called `token`\n- amounts are in cents\n\nThe old names print a deprecation warning.",
		},
		{
			"Where does the %s keep its token?",
			"Our security review asks whether credentials are ever written to disk.",
			"In the system's keychain. With `ACME_TOKEN` set, nothing is written at all.",
		},
	}
}

// Made-up text, a choice to a line. %s stands for a part of the product.
const (
	bugDetails = `The log of the %s ends with "connection reset by peer", always after the second retry.
It looks like a deadlock: two workers of the %s each wait for the other's lock.
A workaround: clear the cache of the %s and sign in again. That lasts for about a day.
This is a regression. The %s was fine two releases ago, with the same config.
It only happens behind our proxy, where the %s runs into a timeout after 30 seconds.
The %s gets "429 Too Many Requests" just before, so the rate limit may be the cause.
A heap profile points at a memory leak in the %s: its buffers are never released.
I can only reproduce it in the %s on the night when daylight saving time ends.`
	outsiderPullBodies = `We ran into this in production, and have used this patch since.
I could not run the browser tests on my machine, but the others pass.
Happy to change the approach if you prefer another.`
	setups = `The latest release, on Windows 11.
The one before the latest, in an Alpine container.
Built from main, on macOS.`
	thanks = `That was it, thank you!
Works. It might be worth a line in the README.
Thanks, I would never have found that.`
	ideaTitles = `Plugins for the %s
A dry run for the %s
Let the %s read its settings from the environment
Structured logs from the %s`
	ideaBodies = `We keep a wrapper script for this, and I doubt that we are the only ones.
Before I write any code: would this fit the project?`
	ideaRemarks = `We would use this in our nightly import.
It would let us drop our fork.
Please keep it optional: the defaults suit us well.`
)
