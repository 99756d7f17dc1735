package mirror

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/suggest"
)

// Options are what a target keeps from one sync to the next.
type Options struct {
	Since        string   `db:"since,null"`
	NoOpen       bool     `db:"no_open"`
	Only         []string `db:"only_streams"`
	Skip         []string `db:"skip_streams"`
	With         []string `db:"with_streams"`
	PublicOnly   bool     `db:"public_only"`
	SkipArchived bool     `db:"skip_archived"`
	Excludes     []string `db:"excludes"`
}

// Choices are the options given to one sync. A nil one leaves each target's own as it is.
type Choices struct {
	Since                            *string
	NoOpen, PublicOnly, SkipArchived *bool
	// Only and Skip are one option: either replaces both.
	Only, Skip, Excludes *[]string
	// With adds streams to those that Only and Skip leave.
	With *[]string
}

// Validate checks the choices before anything is asked or stored.
func (c Choices) Validate() error {
	options := c.over(Options{})
	if _, err := parseSince(options.Since, time.Time{}); err != nil {
		return err
	}
	skipped := tidyList(c.Skip)
	if err := checkStreams(slices.Concat(slices.DeleteFunc(tidyList(c.Only), isEveryStream), skipped, options.With)); err != nil {
		return err
	}
	for _, name := range options.With {
		if slices.Contains(skipped, name) {
			return fmt.Errorf("--with and --skip both name %s: keep one of them", name)
		}
	}
	for _, s := range streams {
		if len(s.ComesWith) > 0 && slices.Contains(options.Only, s.Name) && !options.collects(s) {
			return fmt.Errorf("%s are read with their items: add %s to --only", s.Name, strings.Join(s.ComesWith, " or "))
		}
	}
	if !slices.ContainsFunc(streams, options.wants) {
		return fmt.Errorf("--only and --skip leave no stream: keep one of %s", strings.Join(Streams(), ", "))
	}
	for _, pattern := range options.Excludes {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("--exclude %.80q is not a valid pattern: use * and ?, as in 'legacy-*'", pattern)
		}
	}
	return nil
}

func checkStreams(names []string) error {
	for _, name := range names {
		if !slices.Contains(Streams(), name) {
			return fmt.Errorf("there is no stream %.40q: %s", name, suggest.Hint(name, Streams()))
		}
	}
	return nil
}

func (c Choices) over(o Options) Options {
	if c.Since != nil {
		o.Since = strings.TrimSpace(*c.Since)
		if strings.EqualFold(o.Since, "all") {
			o.Since = ""
		}
	}
	if c.NoOpen != nil {
		o.NoOpen = *c.NoOpen
	}
	if c.PublicOnly != nil {
		o.PublicOnly = *c.PublicOnly
	}
	if c.SkipArchived != nil {
		o.SkipArchived = *c.SkipArchived
	}
	if c.Only != nil || c.Skip != nil {
		o.Only, o.Skip = tidyList(c.Only), tidyList(c.Skip)
		if slices.ContainsFunc(o.Only, isEveryStream) {
			o.Only = nil
		}
	}
	if c.With != nil {
		o = o.switchOn(AddedStreams(*c.With), len(*c.With) == 0 || slices.Contains(tidyList(c.With), NoStream))
	}
	if c.Excludes != nil {
		o.Excludes = tidyList(c.Excludes)
	}
	return o
}

// switchOn adds streams, and keeps an earlier --only or --skip from undoing that. Those added before stay
// unless startsAfresh is set, since GitHub discards what a stream misses while it is off.
func (o Options) switchOn(added []string, startsAfresh bool) Options {
	if len(o.Only) > 0 {
		only := slices.DeleteFunc(slices.Clone(o.Only), func(name string) bool {
			return startsAfresh && slices.Contains(o.With, name) && slices.Contains(OptionalStreams(), name)
		})
		o.Only = tidyList(new(append(only, added...)))
	}
	o.Skip = slices.DeleteFunc(slices.Clone(o.Skip), func(name string) bool { return slices.Contains(added, name) })
	if startsAfresh {
		o.With = nil
	}
	o.With = tidyList(new(slices.Concat(o.With, added)))
	return o
}

// NoStream is the word with which --with takes away the streams that it added before.
const NoStream = "none"

// AddedStreams gives the names in the list of --with or the config's with.
func AddedStreams(list []string) []string {
	return slices.DeleteFunc(tidyList(&list), func(name string) bool { return name == NoStream })
}

func isEveryStream(name string) bool { return name == stream.All }

func tidyList(list *[]string) (tidy []string) {
	if list == nil {
		return nil
	}
	for _, entry := range *list {
		entry = strings.ToLower(strings.TrimSpace(entry))
		if entry != "" && !slices.Contains(tidy, entry) {
			tidy = append(tidy, entry)
		}
	}
	return tidy
}

func (o Options) wants(s *stream.Stream) bool {
	return ((len(o.Only) == 0 && o.offers(s)) || slices.Contains(o.Only, s.Name)) && !slices.Contains(o.Skip, s.Name)
}

// offers reports whether a stream is on before --only and --skip choose.
func (o Options) offers(s *stream.Stream) bool {
	return s.OnByDefault || slices.Contains(o.With, s.Name)
}

// admits reports whether the options let a repository in.
func (o Options) admits(row repositoryRow) bool { return o.leavesOut(row) == "" }

// leavesOut names the option that keeps a repository out, if one does.
func (o Options) leavesOut(row repositoryRow) string {
	switch {
	case o.PublicOnly && row.IsPrivate:
		return "--public"
	case o.SkipArchived && row.IsArchived:
		return "--skip-archived"
	case o.excludes(row):
		return "--exclude"
	}
	return ""
}

func (o Options) excludes(row repositoryRow) bool {
	return slices.ContainsFunc(o.Excludes, func(pattern string) bool {
		name := strings.ToLower(row.Name)
		if !strings.Contains(pattern, "/") {
			name = path.Base(name)
		}
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

// firstYear is where git's dates begin.
const firstYear = 1970

var relativeSince = regexp.MustCompile(`^(\d{1,5})([dw])$`)

// parseSince gives the start of the wanted history, or the zero time for all of it.
func parseSince(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if match := relativeSince.FindStringSubmatch(strings.ToLower(text)); match != nil {
		days, _ := strconv.Atoi(match[1])
		if match[2] == "w" {
			days *= 7
		}
		if start := now.Truncate(24*time.Hour).AddDate(0, 0, -days); start.Year() >= firstYear {
			return start, nil
		}
		return time.Time{}, nil
	}
	for _, layout := range []string{time.DateOnly, "2006-01", time.RFC3339} {
		if moment, err := time.Parse(layout, text); err == nil && moment.Year() >= firstYear {
			return moment.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("--since is %.40q: use a date such as 2026-03-01, a span such as 90d or 12w, or all", text)
}
