package mirror

import (
	"strings"
	"testing"
	"time"
)

var goodNames = map[string]Name{
	"acme":                 "acme",
	"@Acme":                "Acme",
	"otter_corp":           "otter_corp",
	"acme/":                "acme",
	"acme/next.js":         "acme/next.js",
	"acme/.github":         "acme/.github",
	"orgs/app":             "orgs/app",
	"github.com/acme/app":  "acme/app",
	"HTTPS://GitHub.com/a": "a",

	"https://www.github.com/acme/app/pull/12/files?w=1#diff": "acme/app",
	"https://github.com/orgs/acme/people":                    "acme",
	"https://github.com/otter?tab=repositories":              "otter",
	"https://user:hunter2@github.com/acme/app.git/":          "acme/app",
	"git@github.com:acme/app.git":                            "acme/app",
	"ssh://git@github.com:22/acme/app":                       "acme/app",
}

var badNames = []string{
	"", " ", "/", "-x", "a b", "acme/app/pulls", "acme//app", "acme/..", "acme/.git", "acme/a.git.git", `acme"){id}`, "acme/\x1b[2J",
	"åcme", strings.Repeat("a", 5000), "https://github.com", "https://ghe.example/acme", "git@ghe.example:acme/app",
	"https://user:hunter2@github.com/%zz", "https://user:hunter2@github.com/a b",
}

func TestParseName(t *testing.T) {
	t.Parallel()
	for text, wanted := range goodNames {
		if got, err := ParseName(" "+text+"\r\n", "github.com"); got != wanted || err != nil {
			t.Errorf("ParseName(%q) = %q, %v; want %q", text, got, err, wanted)
		}
	}
	for _, text := range badNames {
		got, err := ParseName(text, "github.com")
		if err == nil || len(err.Error()) > 250 || strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "\x1b") {
			t.Errorf("ParseName(%.40q) = %q, %v; want a short, safe error", text, got, err)
		}
	}
	for _, host := range []string{"", "ghe.example"} {
		if got, err := ParseName("https://ghe.example:8443/acme", host); got != "acme" {
			t.Errorf("on host %q: got %q, %v", host, got, err)
		}
	}
}

func FuzzParseName(f *testing.F) {
	for text := range goodNames {
		f.Add(text)
	}
	for _, text := range badNames {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		name, err := ParseName(text, "github.com")
		if err != nil {
			return
		}
		if again, err := ParseName(string(name), "github.com"); again != name {
			t.Errorf("%q gives %q, and that gives %q, %v", text, name, again, err)
		}
		if strings.Trim(strings.ToLower(string(name)), "abcdefghijklmnopqrstuvwxyz0123456789-_./") != "" || strings.Count(string(name), "/") > 1 {
			t.Errorf("%q gives %q", text, name)
		}
	})
}

func TestNameContains(t *testing.T) {
	t.Parallel()
	got := []bool{Name("acme").Contains("ACME/app"), Name("acme/app").Contains("acme/App"), Name("acme/app").Contains("acme"), Name("acme").Contains("acme2/app")}
	want(t, "Contains", got, true, true, false, false)
}

var goodSinces = map[string]string{
	"":                          "0001-01-01T00:00:00Z",
	"0d":                        "2026-01-01T00:00:00Z",
	"31D":                       "2025-12-01T00:00:00Z",
	"2w":                        "2025-12-18T00:00:00Z",
	"99999w":                    "0001-01-01T00:00:00Z", // before there was anything
	"2025-03":                   "2025-03-01T00:00:00Z",
	"2025-03-04":                "2025-03-04T00:00:00Z",
	"2025-03-04T01:00:00+02:00": "2025-03-03T23:00:00Z",
}

var badSinces = []string{"90", "-1d", "3m", "1.5d", "100000d", "2025-02-30", "03/04/2025", "0001-01-01", "yesterday"}

func TestParseSince(t *testing.T) {
	t.Parallel()
	now := newYear.Add(15 * time.Hour)
	for text, wanted := range goodSinces {
		if got, err := parseSince(text, now); got.Format(time.RFC3339) != wanted || err != nil {
			t.Errorf("parseSince(%q) = %v, %v; want %s", text, got, err, wanted)
		}
	}
	for _, text := range badSinces {
		if got, err := parseSince(text, now); err == nil {
			t.Errorf("parseSince(%q) = %v, want an error", text, got)
		}
	}
}

func FuzzParseSince(f *testing.F) {
	for text := range goodSinces {
		f.Add(text)
	}
	for _, text := range badSinces {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := parseSince(text, newYear)
		// Validate has no clock, and a sync relies on its verdict.
		if _, unclocked := parseSince(text, time.Time{}); (err == nil) != (unclocked == nil) {
			t.Errorf("%q gives %v with a clock and %v without", text, err, unclocked)
		}
		if got.Location() != time.UTC || (!got.IsZero() && got.Year() < 1969) {
			t.Errorf("%q gives %v", text, got)
		}
	})
}

func TestValidateNamesTheFault(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		choices Choices
		fault   string
	}{
		{Choices{}, ""},
		{Choices{Since: new(" ALL "), Only: listOf(" Pulls", "", "pulls"), Excludes: listOf("a-*", "")}, ""},
		{Choices{Only: listOf("all"), Skip: listOf("people")}, ""},
		{Choices{Since: new("soon")}, `--since is "soon"`},
		{Choices{Only: listOf("puls")}, "pulls"},
		{Choices{Only: listOf("all", "puls")}, `no stream "puls"`},
		{Choices{Skip: listOf("isues")}, "issues"},
		{Choices{Only: listOf("pulls"), Skip: listOf("pulls")}, "leave no stream"},
		{Choices{Skip: new(Streams())}, "leave no stream"},
		{Choices{Excludes: listOf("app-[")}, "not a valid pattern"},
	} {
		err := c.choices.Validate()
		if (err == nil) != (c.fault == "") || (err != nil && !strings.Contains(err.Error(), c.fault)) {
			t.Errorf("%+v gives %v, want %q", c.choices.over(Options{}), err, c.fault)
		}
	}
}
