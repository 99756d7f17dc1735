package config

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Agents names coding agents by login or commit address. Either may be a glob.
type Agents struct {
	Logins []string `yaml:"logins"`
	Emails []string `yaml:"emails"`
}

//go:embed known_agents.yaml
var knownAgentsFile []byte

var knownAgents = func() (known Agents) {
	if err := yaml.Unmarshal(knownAgentsFile, &known); err != nil {
		panic(err)
	}
	return known
}()

// WithKnown adds the well-known agents.
func (a Agents) WithKnown() Agents {
	return Agents{slices.Concat(knownAgents.Logins, a.Logins), slices.Concat(knownAgents.Emails, a.Emails)}
}

func (a Agents) validate(locate func(key string) string) error {
	for _, email := range a.Emails {
		if !strings.Contains(email, "@") || strings.ContainsAny(strings.TrimSpace(email), "<> ") {
			return fmt.Errorf("%s has %.60q: write the address alone, such as agent@example.com", locate("agents.emails"), email)
		}
	}
	for _, login := range a.Logins {
		if strings.ContainsAny(strings.TrimPrefix(strings.TrimSpace(login), "@"), "@ ") {
			return fmt.Errorf("%s has %.60q: write a login, and put an address under agents.emails", locate("agents.logins"), login)
		}
	}
	return nil
}
