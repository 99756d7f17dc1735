package metric

import (
	"log/slog"
	"maps"
	"time"

	"github.com/hubtally/hubtally/internal/config"
)

// Options are the values of the parameters as the user gave them, and the settings that they are read under.
type Options struct {
	Filters           Filters
	From, To, By, Per string
	TZ, Clock         string
	// Rows names the measure whose items to list, or is DefaultRows.
	Rows                                string
	Compare, WorkingHours, LargestFirst bool

	// Limit and Offset page through rows. A Limit of 0 gives all.
	Limit, Offset int
	// PublicOnly leaves private repositories and boards out.
	PublicOnly bool
	// AsOf is zero unless the user chose another present than Now.
	AsOf, Now time.Time
	Project   config.Project
	// Log, if set, is told each query and its time.
	Log *slog.Logger
}

// Filters holds values by the name of their dimension. A row passes if it matches one value of each dimension.
type Filters map[string][]string

// with returns a copy in which the dimension has these values.
func (f Filters) with(name string, values []string) Filters {
	changed := Filters{}
	maps.Copy(changed, f)
	changed[name] = values
	return changed
}

// DefaultRows asks for the rows of a report's main measure.
const DefaultRows = "default"

// Nobody stands for deleted accounts and uncredited commits, where a login is expected.
const Nobody = "(none)"
