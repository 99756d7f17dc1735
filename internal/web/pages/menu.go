package pages

import (
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/web/params"
)

// menu leads to every page under the filters of this one.
func (v *view) menu() (links []Link) {
	from := v.menuQuery()
	shared := except(sharedFilters(), v.page.redefines...)
	all, _ := v.site.listed.get("once", func() ([]*page, error) { return pages(), nil })
	for _, p := range all {
		if !p.isHidden {
			query := params.Pick(from, except(shared, p.redefines...)...)
			if p.lacksOutsiders && query.Get("authors") == metric.Outsiders {
				query.Del("authors")
			}
			links = append(links, Link{Text: p.title, Href: v.site.href(p.path, query), IsCurrent: p.path == v.page.path, opensGroup: p.opensGroup})
		}
	}
	return links
}

// MenuGroup is a run of the menu's links under one name.
type MenuGroup struct {
	Name  string
	Links []Link
}

// MenuGroups cuts the menu at each link that opens a group.
func (f *Frame) MenuGroups() (groups []MenuGroup) {
	for _, link := range f.Menu {
		if link.opensGroup != "" || groups == nil {
			groups = append(groups, MenuGroup{Name: link.opensGroup})
		}
		last := &groups[len(groups)-1]
		last.Links = append(last.Links, link)
	}
	return groups
}
