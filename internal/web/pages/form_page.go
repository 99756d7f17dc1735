package pages

import (
	"html/template"
	"net/http"
)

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

// HTML is the card's content.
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
