package pages

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/web/params"
)

const (
	maxPage = 100_000
	// maxShownAtOnce is the longest list that offers "Show all".
	maxShownAtOnce = 1000
	allPages       = "all"
)

// window is one page of a list: its number from 1, the rows on a full page, and the rows on all pages.
type window struct{ number, size, total int }

func (w window) start() int { return (w.number - 1) * w.size }

func (w window) end() int { return min(w.number*w.size, w.total) }

func (w window) lastNumber() int { return max(1, (w.total+w.size-1)/w.size) }

func (w window) String() string {
	return fmt.Sprintf("%s to %s of %s", termtext.Number(w.start()+1), termtext.Number(w.end()), termtext.Number(w.total))
}

// windowOf reads the URL's page. One past the end gives the last, since a list can shrink under a saved address.
func windowOf(query url.Values, size, total int) (window, error) {
	if query.Get("page") == allPages {
		return window{number: 1, size: max(size, min(total, maxShownAtOnce)), total: total}, nil
	}
	number, err := params.Number(query, "page", 1, 1, maxPage)
	w := window{size: size, total: total}
	w.number = min(number, w.lastNumber())
	return w, err
}

// pager says which rows a block shows, and leads to the others.
type pager struct {
	Position string
	Links    []pagerLink
}

type pagerLink struct{ Text, Rel, Href string }

func (p *pager) add(text, rel, href string) {
	if href != "" {
		p.Links = append(p.Links, pagerLink{text, rel, href})
	}
}

// pagerOf gives nil for a list that is shown whole.
func (v *view) pagerOf(b *block, shown window, query url.Values) *pager {
	if shown.total <= shown.size {
		return nil
	}
	p := &pager{Position: shown.String()}
	if v.site.isStatic {
		return p
	}
	to := func(page string) string { return v.blockHref(b, params.With(query, "page", page)) }
	if shown.number > 1 {
		p.add("← Previous", "prev", to(strconv.Itoa(shown.number-1)))
	}
	if shown.number < shown.lastNumber() {
		p.add("Next →", "next", to(strconv.Itoa(shown.number+1)))
	}
	if isAtHand := b.list == nil || !b.list.isPart; isAtHand && shown.total <= maxShownAtOnce {
		p.add("Show all", "", to(allPages))
	}
	return p
}

// blockHref leads to a block of this page under another query.
func (v *view) blockHref(b *block, query url.Values) string {
	return v.site.href(v.page.path, query) + "#" + b.ID()
}

var notInAnID = regexp.MustCompile(`[^a-z0-9]+`)

// ID lets a link lead to the block.
func (b *block) ID() string {
	if b.isMainList {
		return "list"
	}
	return strings.Trim(notInAnID.ReplaceAllString(strings.ToLower(b.Title), "-"), "-")
}

// listName is the value of the URL's list that stands for the block. A page's main list needs none.
func (b *block) listName() string {
	if b.isMainList {
		return ""
	}
	return cmp.Or(b.ID(), "untitled")
}
