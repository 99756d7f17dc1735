package fakehub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// apiError is one entry of a response's "errors".
type apiError struct {
	Type       string              `json:"type,omitempty"`
	Code       string              `json:"code,omitempty"`
	Path       []any               `json:"path,omitempty"`
	Extensions map[string]any      `json:"extensions,omitempty"`
	Locations  []gqlerror.Location `json:"locations,omitempty"`
	Message    string              `json:"message"`
}

func failure(kind, format string, args ...any) *apiError {
	return &apiError{Type: kind, Message: fmt.Sprintf(format, args...)}
}

func (e *apiError) at(p *ast.Position) *apiError {
	e.Locations = []gqlerror.Location{{Line: p.Line, Column: p.Column}}
	return e
}

func (e *apiError) with(extensions map[string]any) *apiError {
	e.Extensions = extensions
	return e
}

type reply struct {
	status int // 0 drops the connection without an answer
	header map[string]string
	body   []byte
	cut    bool // the connection drops half-way through the body
}

func (r reply) send(w http.ResponseWriter) {
	if r.status == 0 {
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(r.body)))
	for name, value := range r.header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(r.status)
	if r.cut {
		r.body = r.body[:len(r.body)/2]
	}
	_, _ = w.Write(r.body) // a client that has left needs no answer
}

// encode is for this package's own values, which always marshal.
func encode(v any) []byte {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return text
}

func errorReply(errs ...*apiError) reply {
	return reply{status: http.StatusOK, body: encode(map[string][]*apiError{"errors": errs})}
}

func messageReply(status int, message string) reply {
	return reply{status: status, body: encode(map[string]string{"message": message})}
}
