// Package mcp offers the warehouse to an assistant, as read-only tools of the Model Context Protocol.
package mcp

import (
	"context"
	"encoding/json"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web/source"
)

const instructions = `hubtally keeps a local copy of GitHub activity. These tools read that copy, and never GitHub itself.
Prefer a report to sql: reports apply the definitions of bots, teams and waits. Before writing sql, read the tables tool.
Tell the user of an answer's warnings, and of the data's age if it matters. Never count the rows of a table that has "cut".
report_overview describes the arguments that reports share. Every tool takes limit, the most rows of each table, and offset, the rows to skip.
A null figure is unknown, not zero. A period whose "complete" is false is still running, or is not all synced.
` + dataNotice

// tool is one thing that an assistant can call. Every tool also takes the paging parameters.
type tool struct {
	name, description string
	parameters        []parameter
	run               func(context.Context, call) (result, error)
}

type server struct{ *source.Source }

// NewServer makes a server that opens the warehouse for each call, and holds nothing between calls.
func NewServer(from *source.Source, version string) *sdk.Server {
	s := server{from}
	protocol := sdk.NewServer(&sdk.Implementation{Name: "hubtally", Version: version}, &sdk.ServerOptions{Instructions: instructions})
	for _, t := range append(s.reportTools(), s.searchTool(), s.showTool(), s.sqlTool(), s.tablesTool(), s.statusTool()) {
		t.parameters = append(t.parameters, pagingParameters...)
		protocol.AddTool(&sdk.Tool{
			Name: t.name, Description: t.description, InputSchema: schemaOf(t.parameters),
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
		}, s.handler(t))
	}
	return protocol
}

// handler makes a failure the tool's error and not the protocol's, so that the assistant reads it and can try again.
func (s server) handler(t tool) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		text, err := s.answer(ctx, t, request.Params.Arguments)
		if err != nil {
			text = s.explain(err)
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: err != nil}, nil
	}
}

func (s server) answer(ctx context.Context, t tool, arguments json.RawMessage) (string, error) {
	c, err := readCall(arguments, t.parameters)
	if err != nil {
		return "", err
	}
	// The age is read first, so that a sync in between cannot make the answer seem fresher than it is.
	overall, err := s.Health(ctx)
	if err != nil {
		return "", err
	}
	found, err := source.Limited(ctx, func(ctx context.Context) (result, error) { return t.run(ctx, c) })
	if err != nil {
		return "", err
	}
	return s.newAnswer(found, overall).fill(found, c)
}

func (s server) present() time.Time {
	if !s.AsOf.IsZero() {
		return s.AsOf
	}
	return s.Now().UTC()
}

// models is the warehouse with its models under the present config.
func (s server) models() *warehouse.Warehouse {
	return s.Warehouse.Under(warehouse.Settings{Project: s.Project(), AsOf: s.AsOf})
}
