package pages

import (
	"bytes"
	"html/template"
	"net/http"
	"runtime"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"styles": func() int { return chart.Styles },
	// sentence splits text at its backticks, so that every second part can be set as code.
	"sentence":    func(text string) []string { return strings.Split(capital(text), "`") },
	"styleSheets": styleSheets,
	"scripts":     func() []string { return assetsNamed("*.js") },
	"isOdd":       func(n int) bool { return n%2 == 1 },
}).ParseFS(files, "templates/*.html"))

func capital(text string) string {
	if text == "" || text[0] >= 0x80 {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Frame is a view with what surrounds it.
type Frame struct {
	*view
	Root       string // what an asset's path starts with
	Path       string
	Menu       []Link
	Bar        *form
	IsFiltered bool
	// Applied names the filters behind the figures, and Idle those in the URL that this page has no use for.
	Applied, Idle string
	// IsProblemInBar is set if the problem stands beside its field.
	IsProblemInBar bool
	// Banners say what a server is doing, such as when its next sync comes.
	Banners []string
	// Account is shown at the end of the menu. SignOut, if set, is where its button posts.
	Account, SignOut string
	Footer           string
}

func (s *Site) frame(v *view) *Frame {
	f := &Frame{view: v, Root: "/", Path: v.page.path, Menu: v.menu()}
	if s.isStatic {
		f.Root, f.Footer = "", s.staticFooter()
		return f
	}
	bar := v.filterBar()
	if len(bar.Fields) == 0 || v.IsEmpty {
		return f
	}
	f.Bar = bar
	f.IsFiltered = slices.ContainsFunc(bar.Fields, func(one field) bool { return one.isSet() && v.query.Has(one.Name) }) ||
		len(params.Pick(bar.Kept, sharedFilters()...)) > 0
	if v.Problem != "" {
		f.IsProblemInBar = v.placeMistake(bar)
		return f
	}
	f.Applied = strings.Join(v.appliedFilters(bar), " · ")
	if len(v.page.filters) > 0 {
		f.Idle = dimensionsIn(bar.Kept)
	}
	return f
}

// SearchAction is where the search box submits. A static site has no box, and neither has a visitor who is shown no menu.
func (f *Frame) SearchAction() string {
	if f.site.isStatic || len(f.Menu) == 0 {
		return ""
	}
	return searchPath
}

// DrawnBlocks is most of a page, and the same for every visitor, so a kept view draws it once.
func (v *view) DrawnBlocks() (template.HTML, error) {
	return v.drawn.get("once", func() (template.HTML, error) {
		blocks, err := execute(templates.Lookup("blocks"), v)
		return template.HTML(blocks), err // the template has escaped it
	})
}

func execute(t *template.Template, data any) ([]byte, error) {
	var out bytes.Buffer
	err := t.Execute(&out, data)
	return out.Bytes(), err
}

// drawSlots leaves half the cores to a sync and to queries, however many visitors ask for kept pages.
var drawSlots = make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))

func (f *Frame) drawInTurn() ([]byte, error) {
	drawSlots <- struct{}{}
	defer func() { <-drawSlots }()
	return execute(templates.Lookup("layout.html"), f)
}

func (s *Site) show(w http.ResponseWriter, r *http.Request, status int, v *view) {
	f := s.frame(v)
	if s.Decorate != nil {
		s.Decorate(r, f)
	}
	page, err := f.drawInTurn()
	if err != nil {
		http.Error(w, s.Explain(err), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(page) // fails only if the visitor has left
}

// FormPage is a page that another package fills, such as sign-in or the settings. It reads nothing from the warehouse.
type FormPage struct {
	Path, Title, Summary string
	// Done confirms a change, and Problem says what went wrong.
	Done, Problem string
	Cards         []FormCard
}

// FormCard is a block whose content is a template, run on Data.
type FormCard struct {
	Title, Note string
	Span        int
	Template    *template.Template
	Data        any
}

func (c FormCard) HTML() (template.HTML, error) {
	content, err := execute(c.Template, c.Data)
	return template.HTML(content), err // the template has escaped it
}

// Show answers with a page of forms.
func (s *Site) Show(w http.ResponseWriter, r *http.Request, status int, p FormPage) {
	v := s.newView(r.Context(), &page{path: p.Path, title: p.Title, summary: p.Summary}, nil)
	v.Done, v.Problem = p.Done, p.Problem
	for _, card := range p.Cards {
		v.add(&block{Title: card.Title, Note: card.Note, Span: card.Span, Form: &card})
	}
	s.show(w, r, status, v)
}

// ShowMessage answers with a page that has nothing but a message.
func (s *Site) ShowMessage(w http.ResponseWriter, r *http.Request, status int, title, message string) {
	s.Show(w, r, status, FormPage{Path: r.URL.Path, Title: title, Problem: message})
}
