package publish

import "github.com/hubtally/hubtally/internal/warehouse/schema"

var MentionedBy = mentionedBy

func DependenciesOf(model schema.Table) (partwise, whole []string) {
	d := dependenciesOf(model)
	return d.partwise, d.whole
}
