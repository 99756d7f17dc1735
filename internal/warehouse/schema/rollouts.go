package schema

import (
	"regexp"
	"slices"
	"strings"
)

// RolloutTables hold what package shipping works out.
var RolloutTables = []string{"rollout_sources", "rollouts", "shipments", "failed_rollouts"}

var (
	definedName = regexp.MustCompile(`(?m)^CREATE OR REPLACE (?:VIEW|MACRO) (\w+)`)
	// overRollouts names those tables, and the views and macros of each model that reads one of these.
	overRollouts = namesOver(RolloutTables)
)

func namesOver(tables []string) []string {
	names := slices.Clone(tables)
	for _, script := range modelSources {
		if mentions(script, names) {
			for _, match := range definedName.FindAllStringSubmatch(script, -1) {
				names = append(names, match[1])
			}
		}
	}
	return names
}

// ReadsRollouts reports whether a statement may read RolloutTables, itself or through a model.
func ReadsRollouts(statement string) bool { return mentions(strings.ToLower(statement), overRollouts) }

func mentions(text string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) })
}
