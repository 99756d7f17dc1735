package config

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// crawlNames are GitHub Scout's, so that its .env files keep working.
var crawlNames = []string{"DEFAULT_QUERY", "MAX_PAGES", "FORCE_REFRESH", "REFRESH_TTL_HOURS", "SNAPSHOT_TTL_HOURS", "MAX_CONCURRENT_ENRICHMENTS"}

// CrawlFlags are a crawl's flags as typed. An empty one was not given.
type CrawlFlags struct{ Query, MaxPages, ForceRefresh, RefreshTTL string }

// Crawl is what a crawl runs with.
type Crawl struct {
	Query                   string // empty for the default
	MaxPages                int    // for each slice; 0 for all
	ForceRefresh            bool
	RefreshTTL, SnapshotTTL time.Duration
	MaxEnrichments          int
}

// Crawl merges a crawl's flags with the environment and .env.
func (s Settings) Crawl(flags CrawlFlags) (c Crawl, err error) {
	// GitHub Scout is written in Python, so its files may say None or null for "not set".
	setting := func(flag, flagName, variable string) value {
		v := cmp.Or(given(flag, flagName), s.env.lookup(variable))
		if strings.EqualFold(v.text, "none") || strings.EqualFold(v.text, "null") {
			return value{}
		}
		return v
	}
	number := func(v value, usual, least float64, isWhole bool) float64 {
		text := cmp.Or(v.text, fmt.Sprint(usual))
		if !isWhole {
			text = inHours(text)
		}
		n, failure := strconv.ParseFloat(text, 64)
		if failure != nil || !(n >= least && n <= 1e6) || (isWhole && n != float64(int(n))) {
			kind := map[bool]string{true: "whole number", false: "number of hours"}[isWhole]
			err = cmp.Or(err, fmt.Errorf("%s is %.40q: use a %s from %g to 1000000", v.source, v.text, kind, least))
		}
		return n
	}
	c.Query = setting(flags.Query, "--query", "DEFAULT_QUERY").text
	c.MaxPages = int(number(setting(flags.MaxPages, "--max-pages", "MAX_PAGES"), 0, 0, true))
	c.RefreshTTL = time.Duration(number(setting(flags.RefreshTTL, "--refresh-ttl", "REFRESH_TTL_HOURS"), 24, 0, false) * float64(time.Hour))
	c.SnapshotTTL = time.Duration(number(setting("", "", "SNAPSHOT_TTL_HOURS"), 6, 0, false) * float64(time.Hour))
	c.MaxEnrichments = int(number(setting("", "", "MAX_CONCURRENT_ENRICHMENTS"), 10, 1, true))
	switch force := setting(flags.ForceRefresh, "--force-refresh", "FORCE_REFRESH"); strings.ToLower(force.text) {
	case "true", "t", "1", "yes", "y", "on":
		c.ForceRefresh = true
	case "", "false", "f", "0", "no", "n", "off":
	default:
		err = cmp.Or(err, fmt.Errorf("%s is %.40q: use true or false", force.source, force.text))
	}
	return c, err
}
