package api

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"text/template"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/table"
)

//go:embed openapi.json.tmpl
var descriptionText string

var descriptionTemplate = template.Must(template.New("").Funcs(template.FuncMap{"json": func(value any) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}}).Parse(descriptionText))

// operation is what the template needs to describe one path.
type operation struct {
	Path, ID, Summary  string
	Parameters         []parameter
	Headers            []string
	IsReport, IsThread bool
	Measures           []table.Column
}

type parameter struct {
	Name        string `json:"name"`
	In          string `json:"in"`
	Description string `json:"description"`
	Required    bool   `json:"required,omitempty"`
	Schema      schema `json:"schema"`
}

type schema struct {
	Type     string   `json:"type"`
	Enum     []string `json:"enum,omitempty"`
	Items    *schema  `json:"items,omitempty"`
	Examples []string `json:"examples,omitempty"`
	Minimum  *int     `json:"minimum,omitempty"`
	Maximum  int      `json:"maximum,omitempty"`
}

var (
	apiFormats              = []string{"json", "csv"}
	booleanSchema           = schema{Type: "boolean"}
	countRanges, dateRanges = []string{"1", ">=0", "0..1"}, []string{"2026-03-05", ">=2026-01-01", "2026-01-01..2026-03-31"}
)

func stringSchema(values ...string) schema { return schema{Type: "string", Enum: values} }
func arraySchema(item schema) schema       { return schema{Type: "array", Items: &item} }

func textLike(examples ...string) schema { return schema{Type: "string", Examples: examples} }
func integerSchema(least, most int) schema {
	return schema{Type: "integer", Minimum: &least, Maximum: most}
}

func inQuery(name string, of schema, description string) parameter {
	return parameter{Name: name, In: "query", Description: description, Schema: of}
}

func reportParameters() []parameter {
	parameters := []parameter{inQuery("login", stringSchema(), "The person's login")}
	for _, p := range metric.Parameters {
		parameters = append(parameters, describeParameter(p, p.Allowed()))
	}
	return append(parameters, asOfParameter(), inQuery("format", stringSchema(apiFormats...), "JSON by default"))
}

// describeParameter offers the allowed values or, if any text will do, what the filter bar suggests.
func describeParameter(p *metric.Parameter, allowed []string) parameter {
	of := stringSchema(allowed...)
	if allowed == nil && p.Control != nil {
		of = textLike(p.Control.Suggestions...)
	}
	switch p.Kind {
	case metric.List, metric.Repeated:
		of = arraySchema(of)
	case metric.Switch:
		of = booleanSchema
	}
	return inQuery(p.Name, of, p.Description())
}

// listParameters are those of a list that comes in pages.
func listParameters() []parameter {
	return []parameter{
		inQuery("limit", integerSchema(1, maxLimit), fmt.Sprintf("Rows in a page: %d by default, and at most %d", usualLimit, maxLimit)),
		inQuery("offset", integerSchema(0, math.MaxInt32), "Rows to skip"), inQuery("format", stringSchema(apiFormats...), "JSON by default"),
	}
}

func asOfParameter() parameter {
	return inQuery("as-of", textLike("2026-03-05", "2026-03-05T12:00:00Z"), "The time to take for now")
}

func scoutParameters() []parameter {
	texts := arraySchema(stringSchema())
	parameters := []parameter{
		inQuery("tier", arraySchema(stringSchema(catalog.Tiers()...)), "Age or maturity tiers"),
		inQuery("fork", booleanSchema, "Only forks, or none"), inQuery("archived", booleanSchema, "Only archived ones, or none"),
		inQuery("public", booleanSchema, "Leave out private ones"), inQuery("gone", booleanSchema, "Include deleted or hidden ones"),
		inQuery("sort", stringSchema(catalog.Sorts()...), "The field to order by"), inQuery("reverse", booleanSchema, "Smallest or oldest first"),
		inQuery("window", textLike("7", "90d"), "The days that stars_gained covers, 30 by default"), asOfParameter(),
	}
	for _, field := range catalog.TextFields {
		parameters = append(parameters, inQuery(field.Name, texts, "Any of these: "+strings.ReplaceAll(field.Help, "`", "")))
	}
	return slices.Concat(parameters, listParameters(), rangeParameters(catalog.Counts, countRanges), rangeParameters(catalog.Dates, dateRanges))
}

func rangeParameters(columns map[string]string, examples []string) (parameters []parameter) {
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		description := "Ranges of " + columns[name] + " that all hold: A, >A, >=A, <A, <=A or A..B"
		parameters = append(parameters, inQuery(name, arraySchema(textLike(examples...)), description))
	}
	return parameters
}

func (s server) serveDescription(w http.ResponseWriter, _ *http.Request) {
	operations := []operation{describeReport(reportsAPI, report.Find("")), {
		Path: scoutAPI, ID: "scout_search", Summary: "Filter and sort discovered repositories",
		Parameters: scoutParameters(), Headers: []string{"Link", totalHeader},
	}}
	for _, r := range report.Reports() {
		operations = append(operations, describeReport(reportsAPI+"/"+r.Name, r))
	}
	operations = append(operations, threadOperations()...)
	slices.SortFunc(operations, func(a, b operation) int { return cmp.Compare(a.Path, b.Path) })
	var description bytes.Buffer
	if err := descriptionTemplate.Execute(&description, operations); err != nil {
		WriteError(w, http.StatusInternalServerError, s.Explain(err))
		return
	}
	writeJSON(w, http.StatusOK, json.RawMessage(description.Bytes()))
}

func describeReport(path string, r *report.Report) operation {
	described := operation{Path: path, ID: "report_" + r.Name, Summary: r.Summary, Headers: []string{noticeHeader}, IsReport: true}
	if r.Takes(metric.Find("explain")) {
		described.Headers = append(described.Headers, findingHeader)
	}
	for _, m := range r.Measures {
		described.Measures = append(described.Measures, m.Column())
	}
	slices.SortFunc(described.Measures, func(a, b table.Column) int { return cmp.Compare(a.Name, b.Name) })
	for _, p := range reportParameters() {
		p.Required = p.Name == "login"
		declared := metric.Find(p.Name)
		if (p.Required && r.Argument == "") || (declared != nil && !r.Takes(declared)) {
			continue
		}
		if declared != nil {
			p = describeParameter(declared, r.Allowed(declared))
		}
		described.Parameters = append(described.Parameters, p)
	}
	return described
}
