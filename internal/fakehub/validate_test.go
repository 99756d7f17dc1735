package fakehub

import (
	"fmt"
	"strings"
	"testing"
)

func idList(id string, count int) string { return "[" + strings.Repeat(`"`+id+`",`, count) + "]" }

func TestQueriesThatGitHubRefuses(t *testing.T) {
	old, repoOnly := Faults{OldEnterprise: true}, Faults{Scopes: []string{"repo"}}
	runShopCases(t, []shopCase{
		{name: "syntax", query: `{viewer{`, want: "!"},
		{name: "unknown field", query: inIssue(`x`), want: "!undefinedField"},
		{name: "unknown field in a fragment used twice", query: `{a:viewer{...F} b:viewer{...F}} fragment F on User{x}`, want: "!undefinedField"},
		{name: "unknown type", query: `{node(id:"x"){...on Nope{id}}}`, want: "!undefinedType"},
		{name: "unknown argument", query: inShop(`issues(x:1){totalCount}`), want: "!argumentNotAccepted"},
		{name: "unknown enum value", query: inShop(`issues(states:[MERGED]){totalCount}`), want: "!argumentLiteralsIncompatible"},
		{name: "fragment outside the union", query: inIssue(`timelineItems(first:1){nodes{...on MergedEvent{id}}}`), want: "!"},
		{name: "one name for two types", query: `{node(id:"x"){...on Issue{state} ...on PullRequest{state}}}`, want: "!"},
		{name: "missing variable", query: `query($id:ID!){node(id:$id){id}}`, want: "!"},
		{name: "mutation", query: `mutation{__typename}`, want: "!"},
		{name: "page too large", query: inShop(`issues(first:101){totalCount}`), want: "!EXCESSIVE_PAGINATION"},
		{name: "no page size", query: inShop(`issues{nodes{id}}`), want: "!MISSING_PAGINATION_BOUNDARIES"},
		{name: "101 ids", query: `{nodes(ids:` + idList("x", 101) + `){id}}`, want: "!ARGUMENT_LIMIT"},
		{name: "too many nodes", query: inShop(`pullRequests(first:100){nodes{reviews(first:100){nodes{comments(first:50){totalCount}}}}}`), want: "!MAX_NODE_LIMIT_EXCEEDED"},
		{name: "field that fakehub lacks", query: inPull(`participants(first:1){totalCount}`), want: "!FAKEHUB_UNSUPPORTED"},
		{name: "filter that fakehub lacks", query: inShop(`issues(labels:["a"]){totalCount}`), want: "!FAKEHUB_UNSUPPORTED"},
		{name: "scope for e-mail", faults: repoOnly, query: `{viewer{login email}}`, want: "!INSUFFICIENT_SCOPES"},
		{name: "scope for a team among reviewers", faults: repoOnly, query: inPull(`reviewRequests(first:1){nodes{requestedReviewer{...on Team{slug}}}}`), want: "!INSUFFICIENT_SCOPES"},
		{name: "wider scope", faults: Faults{Scopes: []string{"admin:org"}}, query: `{organization(login:"acme"){teams{totalCount}}}`, want: "{organization:{teams:{totalCount:1}}}"},
		{name: "old server, field", faults: old, query: inIssue(`issueType{name}`), want: "!undefinedField"},
		{name: "old server, type", faults: old, query: inIssue(`timelineItems(first:1){nodes{...on IssueTypeAddedEvent{id}}}`), want: "!undefinedType"},
		{name: "old server, enum value", faults: old, query: inIssue(`timelineItems(itemTypes:[ISSUE_TYPE_ADDED_EVENT]){totalCount}`), want: "!argumentLiteralsIncompatible"},
		{name: "old server, no quota", faults: old, query: `{rateLimit{cost} __type(name:"IssueType"){name}}`, want: "{rateLimit:null,__type:null}"},
	})
}

// The costs are those that GitHub documents or was recorded to charge.
func TestPointFormula(t *testing.T) {
	nested := func(count int) (fields string) {
		for i, size := range []int{100, 100, 100, 100, 100, 20, 1, 1}[:count] {
			fields += fmt.Sprintf("c%d:labels(first:%d){totalCount} ", i, size)
		}
		return fields
	}
	aliases := func(count int, field string) (fields string) {
		for i := range count {
			fields += fmt.Sprintf("a%d:%s ", i, field)
		}
		return fields
	}
	repository := func(fields string) string { return `repository(owner:"acme",name:"shop"){` + fields + `}` }
	issues := func(size int, fields string) string {
		return repository(fmt.Sprintf("issues(first:%d){nodes{%s}}", size, fields))
	}
	h := serve(t, newShop().World, Options{})
	for _, c := range []struct {
		fields      string
		cost, nodes int
	}{
		{`viewer{repositories(first:100){nodes{issues(first:50){nodes{labels(first:60){totalCount}}}}}}`, 51, 305_100},
		{issues(100, nested(6)), 6, 52_100},
		{issues(100, nested(6)+"comments{totalCount}"), 6, 52_100},
		{issues(100, nested(8)), 8, 52_300},
		{issues(50, nested(6)), 3, 26_050},
		{issues(25, nested(6)), 2, 13_025},
		{issues(24, nested(6)), 1, 12_504},
		{`nodes(ids:` + idList("x", 100) + `){id}`, 1, 100},
		{`nodes(ids:` + idList("x", 81) + `){...on Issue{` + nested(6) + `}}`, 5, 42_201},
		{repository(aliases(81, "issue(number:2){"+nested(6)+"}")), 5, 42_120},
		{repository(aliases(600, "issue(number:2){id}")), 1, 0},
		{repository(`pullRequests(first:50){nodes{reviews(first:20){nodes{comments(first:50){totalCount}}}}}`), 11, 51_050},
		{issues(100, "...@skip(if:true){"+nested(6)+"} id"), 1, 100},
	} {
		expect(t, h, "{rateLimit(dryRun:true){cost nodeCount} "+c.fields+"}", fmt.Sprintf("{rateLimit:{cost:%d,nodeCount:%d}}", c.cost, c.nodes))
	}
	if points := h.Stats().Points; points != 0 {
		t.Errorf("dry runs cost %d points", points)
	}
}
