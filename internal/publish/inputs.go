package publish

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/shipping"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// input is a stored table that is published, or that a model reads.
type input struct{ name, digestQuery string }

// dependencies are the stored tables that a published one is made from.
type dependencies struct {
	// partwise have the same subject, so a change in one of their parts reaches only the same part.
	partwise []string
	// whole are those in which any change may reach any row.
	whole []string
}

// mentionedBy gives the names of the tables and columns that a model reads, among other words.
func mentionedBy(model string) map[string]bool {
	if schema.ReadsRollouts(model) {
		// A reader works stale rollouts out again.
		return schema.Mentioned(model + "\n" + shipping.FactsSQL)
	}
	return schema.Mentioned(model)
}

func dependenciesOf(published schema.Table) (d dependencies) {
	if published.Kind != schema.Model {
		return dependencies{partwise: []string{published.Name}}
	}
	mentioned, noun := mentionedBy(published.Name), published.About().Noun
	for _, t := range schema.Tables {
		switch {
		// The config takes the place of the stored settings.
		case !mentioned[t.Name] || t.Kind == schema.Model || strings.HasPrefix(t.Name, "settings_"):
		case noun != "" && t.About().Noun == noun:
			d.partwise = append(d.partwise, t.Name)
		default:
			d.whole = append(d.whole, t.Name)
		}
	}
	return d
}

// inputsOf gives the stored tables behind the published ones. columns has those of every table.
func inputsOf(published []remoteTable, columns map[string][]table.Column) (inputs []input) {
	var names, models []string
	for _, t := range published {
		names = slices.Concat(names, t.partwise, t.whole)
		if t.isModel {
			models = append(models, t.local)
		}
	}
	slices.Sort(names)
	modeled := mentionedBy(strings.Join(models, " "))
	for _, name := range slices.Compact(names) {
		declared, _ := schema.Find(name)
		inputs = append(inputs, input{name, digestQuery(declared, columns[name], modeled)})
	}
	return inputs
}

// digestQuery gives the rows that tableDigest.read takes. It adds hashes up, since XOR would lose a pair of equal rows.
func digestQuery(declared schema.Table, columns []table.Column, modeled map[string]bool) string {
	read, unread := []string{"1"}, []string{"_modeled"}
	for _, c := range columns {
		value := `"` + strings.ReplaceAll(c.Name, `"`, `""`) + `"`
		if strings.HasSuffix(c.Type, "[]") {
			value = fmt.Sprintf("hash(%s), len(%[1]s)", value) // an empty list has the hash of null
		}
		if modeled[c.Name] {
			read = append(read, value)
		} else {
			unread = append(unread, value)
		}
	}
	return fmt.Sprintf(`SELECT (%s %% %d)::USMALLINT AS part, hash(sum(hash(hash(%s)))) AS whole, hash(sum(_modeled)) AS modeled
		FROM (SELECT *, hash(hash(%s)) AS _modeled FROM %s) GROUP BY 1`,
		tableOf(declared, columns).bucket, partCount, strings.Join(unread, ", "), strings.Join(read, ", "), declared.Name)
}
