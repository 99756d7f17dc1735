package batch

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/github"
)

func requestFor(library *Library, asks ...Ask) github.Request {
	var pointers []*Ask
	for _, ask := range asks {
		pointers = append(pointers, &ask)
	}
	return library.request(library.group(pointers))
}

func TestRequestSharesFieldsAndFragments(t *testing.T) {
	request := requestFor(testLibrary(t),
		Ask{ID: "a", Fragments: []string{"Title", "Byline"}},
		Ask{Fragments: []string{"Owner"}, Args: []Arg{Text("login", "String!", "acme")}},
		Ask{ID: "b", Fragments: []string{"Title", "Byline"}},
		Ask{ID: "c", Fragments: []string{"Byline", "Comments"}, First: 7},
	)
	equal(t, "query", request.Query, `query($ids_0:[ID!]! $login_1:String! $first_2:Int! $after_2:String $ids_2:[ID!]! ){
g0:nodes(ids:$ids_0){...on PullRequest{name:title }...on PullRequest{...Authored }}
g1:repositoryOwner(login:$login_1 ){login }
g2:nodes(ids:$ids_2){...on PullRequest{...Authored }...on PullRequest{comments(first:$first_2 after:$after_2 ){totalCount pageInfo{hasNextPage endCursor }nodes{body }}}}
rateLimit{cost}}
fragment Authored on Comment{author{...Who }}
fragment Who on Actor{login }`)
	variables, _ := json.Marshal(request.Variables)
	equal(t, "variables", string(variables), `{"first_2":7,"ids_0":["a","b"],"ids_2":["c"],"login_1":"acme"}`)
}

func TestAsksThatDifferInMoreThanTheirIDDoNotShareAField(t *testing.T) {
	branch := func(name, value string) Ask {
		return Ask{ID: "a", Fragments: []string{"Branches"}, Args: []Arg{Text(name, "String", value)}}
	}
	comments := []string{"Comments"}
	for difference, pair := range map[string][2]Ask{
		"page size":        {{ID: "a", Fragments: comments, First: 1}, {ID: "b", Fragments: comments, First: 2}},
		"cursor":           {{ID: "a", Fragments: comments, After: "x"}, {ID: "b", Fragments: comments}},
		"argument's value": {branch("base", "main"), branch("base", "next")},
		"argument's name":  {branch("base", "main"), branch("head", "main")},
	} {
		equal(t, difference, len(testLibrary(t).group([]*Ask{&pair[0], &pair[1]})), 2)
	}
}

func TestDroppedFragmentsLeaveAValidQuery(t *testing.T) {
	w := sample.Uniform(1)
	pull := w.Repositories[0].Pulls[0]
	for dropped, want := range map[string]string{
		"":             `{"name":"Change 1","author":{"login":"amber-otter"}}`,
		"Who":          `{"name":"Change 1","author":{"__typename":"User"}}`,
		"Authored":     `{"name":"Change 1","__typename":"PullRequest"}`,
		"Byline":       `{"name":"Change 1"}`,
		"Title Byline": `{"__typename":"PullRequest"}`,
	} {
		r, _ := hubRig(t, w)
		ask := Ask{ID: pull.ID, Fragments: []string{"Title", "Byline"}}
		whole := r.Library()
		before := requestFor(whole, ask).Query
		for name := range strings.FieldsSeq(dropped) {
			r.Drop(name)
		}
		r.ask(ask)
		r.run()
		equal(t, "without "+dropped, string(r.answers[pull.ID].Data), want)
		equal(t, "the first library's query", requestFor(whole, ask).Query, before)
	}
}

func TestConnectionsAgreeWithGitHubsPrice(t *testing.T) {
	for fragment, want := range map[string]int{
		"Title": 0, "Counts": 0, "Labels": 1, "LastLabels": 1, "Comments": 1, "SpreadTimeline": 1, "Inline": 11, "Pulls": 31,
	} {
		r, hub := hubRig(t, sample.Uniform(1))
		ask := Ask{ID: "a", Fragments: []string{fragment}, First: 30, Args: []Arg{Text("direction", "OrderDirection!", "ASC")}}
		equal(t, fragment, r.Library().Connections(&ask), want)

		// A hundred asks cost as many points as one has connections.
		var hundred []Ask
		for range MaxPage {
			hundred = append(hundred, ask)
		}
		_, err := r.client.Query(t.Context(), requestFor(r.Library(), hundred...))
		failsWith(t, fragment, err, nil)
		equal(t, fragment+"'s points", hub.Stats().Points, max(1, want))
	}
}

func TestShareIsThatOfTheTightestLimit(t *testing.T) {
	library := testLibrary(t)
	equal(t, "connections", library.Share(&Ask{Fragments: []string{"Inline"}, Work: 1}, 138), 1)
	equal(t, "timelines", library.Share(&Ask{Fragments: []string{"Timeline"}, Work: 1}, 0), 0.04)
	equal(t, "work", library.Share(&Ask{Fragments: []string{"Timeline"}, Work: 1500}, 0), 0.5)
}

func TestLoadNamesTheFileThatDoesNotParse(t *testing.T) {
	_, err := Load(fstest.MapFS{"broken.graphql": {Data: []byte("fragment A on B {")}})
	if err == nil || !strings.Contains(err.Error(), "broken.graphql") {
		t.Errorf("got %v", err)
	}
}

func TestValuesNeverBecomeSyntax(t *testing.T) {
	asks := func(value string) []Ask {
		return []Ask{
			{ID: value, Fragments: []string{"Comments"}, First: 1, After: value},
			{ID: value, Fragments: []string{"Events"}, Args: []Arg{List("types", "String", []string{value})}},
			{Fragments: []string{"Owner"}, Args: []Arg{Text("login", "String!", value)}},
		}
	}
	library := testLibrary(t)
	plain := requestFor(library, asks("plain")...)
	for _, value := range []string{`"){id} viewer{login} #`, `\`, `"""`, "$ids_0", "a\r\nb", groupMark, "%s 日本語\u2028"} {
		request := requestFor(library, asks(value)...)
		equal(t, "query", request.Query, plain.Query)
		var sent struct {
			IDs   []string `json:"ids_0"`
			After string   `json:"after_0"`
			Types []string `json:"types_1"`
			Login string   `json:"login_2"`
		}
		variables, err := json.Marshal(request.Variables)
		failsWith(t, "encoding", err, nil)
		failsWith(t, "decoding", json.Unmarshal(variables, &sent), nil)
		equal(t, "values", [][]string{sent.IDs, sent.Types, {sent.After, sent.Login}}, [][]string{{value}, {value}, {value, value}})
	}
}
