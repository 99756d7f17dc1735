package config

import (
	"strings"
	"testing"
	"time"
)

func TestCrawlSettings(t *testing.T) {
	saved := texts{".env": "\ufeffDEFAULT_QUERY=\"stars:>5 topic:llm\"\r\nMAX_PAGES=None\r\nFORCE_REFRESH=True\r\nSNAPSHOT_TTL_HOURS=0.5\r\nLOG_LEVEL=INFO\r\n"}
	for _, c := range []struct {
		flags      CrawlFlags
		env, files texts
		want       Crawl
	}{
		{want: Crawl{"", 0, false, 24 * time.Hour, 6 * time.Hour, 10}},
		{files: saved, want: Crawl{"stars:>5 topic:llm", 0, true, 24 * time.Hour, time.Hour / 2, 10}},
		{CrawlFlags{"cli", "3", "false", "0"}, texts{"MAX_PAGES": "9", "MAX_CONCURRENT_ENRICHMENTS": " 2 "}, saved, Crawl{"cli", 3, false, 0, time.Hour / 2, 2}},
	} {
		if got, err := mustLoad(t, Flags{}, c.env, c.files).Crawl(c.flags); err != nil || got != c.want {
			t.Errorf("got %+v, %v, want %+v", got, err, c.want)
		}
	}
	for name, text := range (texts{"MAX_PAGES": "1.5", "FORCE_REFRESH": "maybe", "REFRESH_TTL_HOURS": "NaN", "SNAPSHOT_TTL_HOURS": "-1", "MAX_CONCURRENT_ENRICHMENTS": "0"}) {
		if _, err := mustLoad(t, Flags{}, texts{name: text}, nil).Crawl(CrawlFlags{}); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s=%s gave %v", name, text, err)
		}
	}
}

func TestParseShard(t *testing.T) {
	for text, want := range map[string]Shard{"": {}, "1/1": {}, "2/4": {2, 4}} {
		if got, err := ParseShard(text); err != nil || got != want {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"0/2", "3/2", "2", "a/b", "1/257", "1/2/3"} {
		if _, err := ParseShard(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}
