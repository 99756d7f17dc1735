package pages

import (
	"net/url"
	"slices"

	"github.com/hubtally/hubtally/internal/web/params"
)

// backParameter holds, in the address of Rows or Explain, the address of the view that led there.
const backParameter = "back"

// address is the view's own path and query.
func (v *view) address() string { return v.site.href(v.page.path, v.query) }

// rowsHref leads to the rows that a query names, with a way back to this view.
func (v *view) rowsHref(query url.Values) string {
	return v.site.href(rowsPath, params.With(query, backParameter, v.address()))
}

// origin gives the view that led to Rows or Explain, or nil. Only a page of this site counts, so a link cannot send a visitor elsewhere.
func (v *view) origin() (*page, url.Values) {
	address, err := url.Parse(v.query.Get(backParameter))
	if err != nil || (v.page.path != rowsPath && v.page.path != explainPath) || address.Host != "" {
		return nil, nil
	}
	all := pages()
	at := slices.IndexFunc(all, func(p *page) bool { return p.path == address.Path && p.path != rowsPath && p.path != v.page.path })
	if at < 0 {
		return nil, nil
	}
	return all[at], address.Query()
}

// offerWayBack puts a link to the origin above the title.
func (v *view) offerWayBack() {
	if from, query := v.origin(); from != nil {
		v.Back = &Link{Text: "← Back to " + from.title, Href: v.site.href(from.path, query)}
	}
}

// menuQuery holds the filters that the menu carries on. Those of Rows and Explain describe one figure, so there they are the origin's.
func (v *view) menuQuery() url.Values {
	if from, query := v.origin(); from != nil {
		return v.site.newView(v.ctx, from, query).menuQuery()
	}
	return v.query
}
