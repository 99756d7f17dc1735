package api

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/scout/catalog"
)

// These types are the parts of OpenAPI 3.1 that the description needs.
type (
	apiDescription struct {
		OpenAPI    string                                  `json:"openapi"`
		Info       map[string]string                       `json:"info"`
		Paths      map[string]map[string]operation         `json:"paths"`
		Components map[string]map[string]map[string]string `json:"components"`
		Security   []map[string][]string                   `json:"security"`
	}
	operation struct {
		ID         string                 `json:"operationId"`
		Summary    string                 `json:"summary"`
		Parameters []parameter            `json:"parameters"`
		Responses  map[string]apiResponse `json:"responses"`
	}
	parameter struct {
		Name        string `json:"name"`
		In          string `json:"in"`
		Description string `json:"description"`
		Required    bool   `json:"required,omitempty"`
		Schema      schema `json:"schema"`
	}
	apiResponse struct {
		Description string             `json:"description"`
		Headers     map[string]content `json:"headers,omitempty"`
		Content     map[string]content `json:"content"`
	}
	content struct {
		Schema schema `json:"schema"`
	}
	schema struct {
		Type        string            `json:"type,omitempty"`
		Description string            `json:"description,omitempty"`
		Enum        []string          `json:"enum,omitempty"`
		Items       *schema           `json:"items,omitempty"`
		Properties  map[string]schema `json:"properties,omitempty"`
		Others      *schema           `json:"additionalProperties,omitempty"`
		AnyOf       []schema          `json:"anyOf,omitempty"`
	}
)

var (
	apiFormats    = []string{"json", "csv"}
	booleanSchema = schema{Type: "boolean"}
	integerSchema = schema{Type: "integer"}
)

func stringSchema(values ...string) schema { return schema{Type: "string", Enum: values} }
func arraySchema(item schema) schema       { return schema{Type: "array", Items: &item} }

func inQuery(name string, of schema, description string) parameter {
	return parameter{Name: name, In: "query", Description: description, Schema: of}
}

func reportParameters() []parameter {
	parameters := []parameter{inQuery("login", stringSchema(), "The person's login")}
	for _, p := range metric.Parameters {
		of := stringSchema(p.Allowed()...)
		switch p.Kind {
		case metric.List, metric.Repeated:
			of = arraySchema(of)
		case metric.Switch:
			of = booleanSchema
		}
		parameters = append(parameters, inQuery(p.Name, of, p.Description()))
	}
	return append(parameters, inQuery("as-of", stringSchema(), "The time to take for now"), inQuery("format", stringSchema(apiFormats...), "JSON by default"))
}

func scoutParameters() []parameter {
	text := stringSchema()
	parameters := []parameter{
		inQuery("name", text, "Text in its owner/name"), inQuery("query", text, "Text in a query that found it"),
		inQuery("language", text, "Its primary language"), inQuery("license", text, "The SPDX id of its licence"),
		inQuery("label", text, "A label that it defines"), inQuery("topic", text, "A topic that it has"),
		inQuery("tier", arraySchema(stringSchema(catalog.Tiers()...)), "Age or maturity tiers"),
		inQuery("fork", booleanSchema, "Only forks, or none"), inQuery("archived", booleanSchema, "Only archived ones, or none"),
		inQuery("public", booleanSchema, "Leave out private ones"), inQuery("gone", booleanSchema, "Include deleted or hidden ones"),
		inQuery("sort", stringSchema(catalog.Sorts()...), "The field to order by"), inQuery("reverse", booleanSchema, "Smallest or oldest first"),
		inQuery("limit", integerSchema, fmt.Sprintf("Rows in a page: %d by default, and at most %d", usualScoutLimit, maxScoutLimit)),
		inQuery("offset", integerSchema, "Rows to skip"), inQuery("format", stringSchema(apiFormats...), "JSON by default"),
	}
	for _, fields := range []map[string]string{catalog.Counts, catalog.Dates} {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			parameters = append(parameters, inQuery(name, text, "A range of "+fields[name]+": N, >N, >=N, <N, <=N or A..B"))
		}
	}
	return parameters
}

func describeAPI() apiDescription {
	scout := operation{"scout_search", "Filter and sort discovered repositories", scoutParameters(),
		responses(arraySchema(schema{Type: "object"}), totalHeader, "Link")}
	paths := map[string]map[string]operation{
		reportsAPI: {"get": describeReport(report.Find(""))},
		scoutAPI:   {"get": scout},
	}
	for _, r := range report.Reports() {
		paths[reportsAPI+"/"+r.Name] = map[string]operation{"get": describeReport(r)}
	}
	return apiDescription{
		OpenAPI: "3.1.0", Info: map[string]string{"title": "hubtally", "version": "1"}, Paths: paths,
		Components: map[string]map[string]map[string]string{"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
		Security:   []map[string][]string{{"token": {}}, {}},
	}
}

func describeReport(r *report.Report) operation {
	row, measures := schema{Type: "object", Properties: map[string]schema{}}, []string{metric.DefaultRows}
	for _, m := range r.Measures {
		row.Properties[m.Name] = schema{Description: fmt.Sprintf("%s (%s)", m.Meaning, m.Column().Unit), AnyOf: []schema{{Type: "number"}, {Type: "null"}}}
		measures = append(measures, m.Name)
	}
	table := arraySchema(row)
	body := schema{AnyOf: []schema{table, {Type: "object", Description: "Several tables, by name", Others: new(arraySchema(schema{Type: "object"}))}}}
	described := operation{ID: "report_" + r.Name, Summary: r.Summary, Responses: responses(body, noticeHeader)}
	for _, p := range reportParameters() {
		p.Required = p.Name == "login"
		if declared := metric.Find(p.Name); (p.Required && r.Argument == "") || (declared != nil && !r.Takes(declared)) {
			continue
		}
		if p.Name == "rows" && len(r.Measures) > 0 {
			p.Schema.Enum = measures
		}
		described.Parameters = append(described.Parameters, p)
	}
	return described
}

func responses(body schema, headers ...string) map[string]apiResponse {
	ok := apiResponse{"What the command line prints", map[string]content{}, map[string]content{"application/json": {body}, "text/csv": {stringSchema()}}}
	for _, name := range headers {
		ok.Headers[name] = content{stringSchema()}
	}
	failure := schema{Type: "object", Properties: map[string]schema{"error": stringSchema()}}
	return map[string]apiResponse{"200": ok, "default": {Description: "The cause, and the next step", Content: map[string]content{"application/json": {failure}}}}
}
