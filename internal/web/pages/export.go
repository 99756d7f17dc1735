package pages

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"regexp"
	"strings"

	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/web/source"
)

// staticView is a view that a static site has as a page of its own, since it has no forms to choose it with.
type staticView struct {
	title string
	query url.Values
}

// alsoExport names one of the views among which the page's form chooses. The first must be the page's default.
func (v *view) alsoExport(title string, query url.Values) {
	v.staticViews = append(v.staticViews, staticView{title, query})
}

// Export writes the dashboard to dir as a static site, and says how many pages it has.
// Unless private things are included, the pages never see them. Nothing is written until every page is built.
func Export(ctx context.Context, from *source.Source, dir string, includePrivate bool) (pageCount int, err error) {
	built := staticSite{".nojekyll": nil}
	build := func(from *source.Source) error { return built.addAll(ctx, &Site{Source: from, isStatic: true}) }
	folderMode, fileMode := fs.FileMode(0o755), fs.FileMode(0o644)
	if includePrivate {
		folderMode, fileMode = 0o700, 0o600
		err = build(from)
	} else {
		err = from.WithPublicCopy(ctx, build)
	}
	if err != nil {
		return 0, err
	}
	for name := range built {
		if strings.HasSuffix(name, ".html") {
			pageCount++
		}
	}
	return pageCount, built.write(dir, folderMode, fileMode)
}

// staticSite has each file's content, by its name.
type staticSite map[string][]byte

func (built staticSite) addAll(ctx context.Context, s *Site) (err error) {
	for _, p := range pages() {
		if p.isHidden {
			continue
		}
		if err := built.addPage(ctx, s, p); err != nil {
			return fmt.Errorf("the %s page: %w", p.title, err)
		}
	}
	for _, name := range assetsNamed("*") {
		built[name], err = files.ReadFile(name)
		if err != nil {
			return err
		}
	}
	return nil
}

func (built staticSite) addPage(ctx context.Context, s *Site, p *page) error {
	first, err := s.build(ctx, p, nil)
	if err != nil {
		return err
	}
	if len(first.staticViews) == 0 {
		return built.addView(ctx, first, fileName(p.path))
	}
	links := make([]Link, len(first.staticViews))
	for i, one := range first.staticViews {
		links[i] = Link{Text: one.title, Href: fileName(p.path) + ".html"}
		if i > 0 {
			links[i].Href = fileNameOfView(p, one.query) + ".html"
		}
	}
	for i, one := range first.staticViews {
		v := first
		if i > 0 {
			v, err = s.build(ctx, p, one.query)
			if err != nil {
				return fmt.Errorf("%s: %w", termtext.Line(one.title), err)
			}
		}
		for j := range links {
			links[j].IsCurrent = i == j
		}
		v.StaticLinks = links
		if err := built.addView(ctx, v, strings.TrimSuffix(links[i].Href, ".html")); err != nil {
			return err
		}
	}
	return nil
}

var notInFileNames = regexp.MustCompile(`[^a-z0-9_-]+`)

// fileNameOfView comes from the query, so that an address lasts from one export to the next: boards.board.acme.2.
func fileNameOfView(p *page, query url.Values) string {
	text, _ := url.QueryUnescape(query.Encode()) // what Encode wrote can be read
	return fileName(p.path) + "." + notInFileNames.ReplaceAllString(strings.ToLower(text), ".")
}

func (built staticSite) addView(ctx context.Context, v *view, name string) (err error) {
	for at, b := range v.Blocks {
		if b.download == nil {
			continue
		}
		table, err := b.download(ctx)
		if err != nil {
			return err
		}
		var text bytes.Buffer
		if err := (render.Printer{Out: &text, Format: render.CSV}).Print(table); err != nil {
			return err
		}
		b.CSV = fmt.Sprintf("%s-%d.csv", name, at+1)
		built[b.CSV] = text.Bytes()
	}
	v.Form = nil
	built[name+".html"], err = execute(templates.Lookup("layout.html"), v.site.frame(v))
	return err
}

// staticFooter says when a static site was made, and what it leaves out.
func (s *Site) staticFooter() string {
	footer := "Exported on " + s.Now().UTC().Format("2 January 2006 at 15:04 UTC") + "."
	if s.IsPublic {
		footer += " Only public repositories and boards count here."
	}
	return footer
}
