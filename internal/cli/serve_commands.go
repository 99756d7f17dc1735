package cli

import (
	"path/filepath"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/web/source"
)

// commandFlags are what a command that a page prints needs to act on what this server shows.
func (a *app) commandFlags() (flags source.Flags) {
	absolute := func(path string) string {
		if whole, err := filepath.Abs(path); err == nil {
			return whole
		}
		return path
	}
	if a.settings.DB != config.DefaultDB {
		flags.DB = absolute(a.settings.DB)
	}
	if a.settings.File != "" && a.settings.File != config.DefaultFile {
		flags.Config = absolute(a.settings.File)
	}
	if a.settings.APIURL != "" || a.settings.Host != "" {
		endpoint, _ := a.endpoint() // a sync reports a wrong address
		flags.APIURL = endpoint.REST
	}
	if !a.asOf.IsZero() {
		flags.AsOf = a.asOf.Format(time.RFC3339)
	}
	return flags
}
