package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone database
)

// Project holds the settings that only the config file can give.
type Project struct {
	Targets   []string            `yaml:"targets"`
	With      []string            `yaml:"with"` // nil leaves each target's own
	App       *App                `yaml:"app"`
	Teams     map[string]Team     `yaml:"teams"`
	Emails    map[string][]string `yaml:"emails"` // by login
	Bots      Bots                `yaml:"bots"`
	Agents    Agents              `yaml:"agents"`
	BugLabels []string            `yaml:"bug_labels"`
	Statuses  Statuses            `yaml:"statuses"`

	Conventions  Conventions   `yaml:"conventions"`
	Categories   CategoryRules `yaml:"categories"`
	Delivery     Delivery      `yaml:"delivery"`
	WorkingHours WorkingHours  `yaml:"working_hours"`
	Attention    Attention     `yaml:"attention"`
	Signals      Signals       `yaml:"signals"`
	Scout        Scout         `yaml:"scout"`

	// SetSignals names the signals whose thresholds come from the file.
	SetSignals []string `yaml:"-"`
}

// App is a GitHub App installation to log in as.
type App struct {
	ID             int64  `yaml:"id"`
	InstallationID int64  `yaml:"installation_id"`
	PrivateKeyPath string `yaml:"private_key_path"`
}

// Team is a group of people beside the organization's own teams.
type Team struct {
	Members      []string     `yaml:"members"`
	Repos        []string     `yaml:"repos"`
	Paths        []string     `yaml:"paths"`
	Timezone     string       `yaml:"timezone"`
	WorkingHours WorkingHours `yaml:"working_hours"`
}

// Bots names the machine accounts that GitHub takes for people.
type Bots struct {
	Logins []string `yaml:"logins"`
	Teams  []string `yaml:"teams"`
}

// validate checks what the types cannot. locate says where a dotted key stands in the file.
func (p Project) validate(locate func(key string) string) error {
	if app := p.App; app != nil && (app.ID <= 0 || app.InstallationID <= 0 || app.PrivateKeyPath == "") {
		return fmt.Errorf("%s needs all of id, installation_id and private_key_path", locate("app"))
	}
	if _, _, _, err := p.WorkingHours.Week(); err != nil {
		return fmt.Errorf("%s %w", locate("working_hours"), err)
	}
	if err := errors.Join(p.Agents.validate(locate), p.Conventions.validate(locate), p.Delivery.validate(locate), p.Signals.validate(locate), p.Scout.validate(locate)); err != nil {
		return err
	}
	if err := p.Categories.validate(locate); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(p.Teams)) {
		team := p.Teams[name]
		if _, _, _, err := team.WorkingHours.Over(p.WorkingHours).Week(); err != nil {
			return fmt.Errorf("%s %w", locate("teams."+name+".working_hours"), err)
		}
		if _, err := time.LoadLocation(team.Timezone); err != nil {
			return fmt.Errorf("%s is %.60q: use an IANA name such as Europe/Paris", locate("teams."+name+".timezone"), team.Timezone)
		}
		for _, path := range team.Paths {
			if err := CheckPath(path); err != nil {
				return fmt.Errorf("%s: %w", locate("teams."+name+".paths"), err)
			}
		}
		if err := checkOwned(team.Repos, locate("teams."+name+".repos"), "owner/name"); err != nil {
			return err
		}
	}
	if err := checkOwned(p.Bots.Teams, locate("bots.teams"), "organization/team"); err != nil {
		return err
	}
	return p.Statuses.validate(locate)
}

func checkOwned(names []string, place, form string) error {
	for _, name := range names {
		if parts := strings.Split(name, "/"); len(parts) != 2 || slices.Contains(parts, "") {
			return fmt.Errorf("%s has %.60q: write it as %s", place, name, form)
		}
	}
	return nil
}
