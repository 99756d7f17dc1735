package warehouse

import (
	"fmt"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
)

// categoryMacros turns the rules into macros that give the place of the first rule to match, counted from 1.
func categoryMacros(rules config.CategoryRules) []string {
	var names []string
	var byItem, byPath strings.Builder
	for i, rule := range rules {
		names = append(names, QuoteText(rule.Name))
		either := []string{"false"}
		if len(rule.Labels) > 0 {
			either = append(either, "list_has_any(lower_labels, "+lowerList(rule.Labels)+")")
		}
		if len(rule.Types) > 0 {
			either = append(either, "list_contains("+lowerList(rule.Types)+", lower(issue_type))")
		}
		for _, glob := range rule.Titles {
			either = append(either, "regexp_matches(title, "+QuoteText(config.Glob(glob).String())+")")
		}
		fmt.Fprintf(&byItem, " WHEN %s THEN %d", strings.Join(either, " OR "), i+1)
		if len(rule.Paths) > 0 {
			fmt.Fprintf(&byPath, " WHEN regexp_matches(path, %s) THEN %d", QuoteText(config.PathPattern(rule.Paths...)), i+1)
		}
	}
	const first = "CASE WHEN false THEN 0" // a CASE needs a WHEN even with no rules
	return []string{
		"settings_category_names() AS [" + strings.Join(names, ", ") + "]::VARCHAR[]",
		"settings_item_rule(lower_labels, issue_type, title) AS " + first + byItem.String() + " END",
		"settings_path_rule(path) AS " + first + byPath.String() + " END",
	}
}

func lowerList(texts []string) string {
	lowered := make([]string, len(texts))
	for i, text := range texts {
		lowered[i] = "lower(" + QuoteText(text) + ")"
	}
	return "[" + strings.Join(lowered, ", ") + "]::VARCHAR[]"
}
