package fakehub

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestTraps(t *testing.T) {
	labelTwice := func(s *shop) {
		s.Label(s.pull, s.otter, "a")
		s.Label(s.pull, s.otter, "b")
		s.Comment(s.pull, s.heron, "Hello")
	}
	const labelEvents = `timelineItems(first:9,itemTypes:[LABELED_EVENT]){totalCount filteredCount pageInfo{hasNextPage}}`
	runShopCases(t, []shopCase{
		{name: "totalCount ignores itemTypes and late timelines come short", change: labelTwice, faults: Faults{TimelineParents: 1},
			query: inPull("a:" + labelEvents + " b:" + labelEvents),
			want:  "{r:{p:{a:{totalCount:4,filteredCount:2,pageInfo:{hasNextPage:false}},b:{totalCount:3,filteredCount:1,pageInfo:{hasNextPage:false}}}}}"},
		{name: "commits stop at 250", change: func(s *shop) {
			for range 299 {
				s.Push(s.pull, s.NewCommit(s.repository, s.otter, choose.If(len(s.pull.Commits) == 249, "250th", "other"), s.Now))
			}
		}, query: inPull(`commits(last:1){totalCount nodes{commit{message}}}`), want: "{r:{p:{commits:{totalCount:300,nodes:[{commit:{message:250th}}]}}}}"},
		{name: "force push", change: func(s *shop) { s.ForcePush(s.pull, s.otter, s.NewCommit(s.repository, s.otter, "C", s.Now)) },
			query: inPull(`commits(first:9){nodes{commit{message}}}`), want: "{r:{p:{commits:{nodes:[{commit:{message:C}}]}}}}"},
		{name: "merged old commits fall behind since", change: func(s *shop) {
			s.MergeWithCommit(s.OpenPull(s.repository, s.otter, "Old", s.NewCommit(s.repository, s.otter, "Old", s.Now.AddDate(-1, 0, 0))), s.otter)
		}, query: inShop(`object(expression:"HEAD"){...on Commit{a:history{totalCount} b:history(since:"2026-01-01T00:00:00Z"){totalCount}}}`),
			want: "{r:{object:{a:{totalCount:3},b:{totalCount:2}}}}"},
		{name: "since is inclusive", query: inShop(`a:issues(filterBy:{since:"2026-06-01T12:00:00Z"},orderBy:{field:UPDATED_AT,direction:DESC}){totalCount} b:issues(filterBy:{since:"2026-06-01T12:00:01Z"}){totalCount}`),
			want: "{r:{a:{totalCount:1},b:{totalCount:0}}}"},
		{name: "quiet changes", change: func(s *shop) { s.React(s.issue); s.RenameUser(s.heron, "egret") },
			query: inIssue(`updatedAt reactions{totalCount} author{login}`), want: "{r:{i:{updatedAt:2026-06-01T12:00:00Z,reactions:{totalCount:1},author:{login:egret}}}}"},
		{name: "deleted account", change: func(s *shop) { s.DeleteUser(s.heron) }, query: inIssue(`author{login}`), want: "{r:{i:{author:null}}}"},
		{name: "a bot's two spellings", change: func(s *shop) { s.OpenPull(s.repository, s.AddActor(world.Bot, "owl"), "Bump") },
			query: inShop(`pullRequest(number:3){a:author{...on User{login}} author{login} commits(first:1){nodes{commit{author{user{login}}}}}}`),
			want:  "{r:{pullRequest:{a:{},author:{login:owl},commits:{nodes:[{commit:{author:{user:{login:owl[bot]}}}}]}}}}"},
		{name: "a pull request is no issue", query: inShop(`issue(number:1){id}`), want: "{r:{issue:null}} !NOT_FOUND[r,issue]"},
		{name: "transferred issue", change: func(s *shop) { s.TransferIssue(s.issue, s.otter, s.other) },
			query: `{organization(login:"acme"){repositories(first:2){nodes{issues(first:1){nodes{number}}}}}}`,
			want:  "{organization:{repositories:{nodes:[{issues:{nodes:[]}},{issues:{nodes:[{number:1}]}}]}}}"},
		{name: "an old name redirects", change: func(s *shop) { s.RenameRepository(s.repository, "store") }, query: inShop(`name`), want: "{r:{name:store}}"},
		{name: "an old name is retaken", change: func(s *shop) { s.RenameRepository(s.repository, "store"); s.AddRepository(s.org, "Shop") },
			query: inShop(`name isEmpty defaultBranchRef{name}`), want: "{r:{name:Shop,isEmpty:true,defaultBranchRef:null}}"},
		{name: "child teams", change: func(s *shop) { s.AddTeam(s.org, "Child", s.otter).Parent = s.team },
			query: `{organization(login:"acme"){team(slug:"core"){a:members{totalCount} b:members(membership:IMMEDIATE){totalCount}}}}`,
			want:  "{organization:{team:{a:{totalCount:2},b:{totalCount:1}}}}"},
	})
}

func TestNullsRiseToTheNearestNullableField(t *testing.T) {
	s := newShop()
	h := serve(t, s.World, Options{})
	h.SetFaults(Faults{BrokenIDs: []string{s.issue.ID}})
	ask := func(fields string) string {
		return `{nodes(ids:["` + s.issue.ID + `","gone","` + s.pull.ID + `"]){...on Issue{` + fields + `} ...on PullRequest{body}}}`
	}
	expect(t, h, ask(`number body`), "{nodes:[null,null,{body:}]} !SERVICE_UNAVAILABLE[nodes,0,body] !NOT_FOUND[nodes,1]")
	expect(t, h, ask(`number labels(first:1){totalCount}`), "{nodes:[{number:2,labels:null},null,{body:}]} !SERVICE_UNAVAILABLE[nodes,0,labels] !NOT_FOUND[nodes,1]")
}

type numberPage struct {
	Nodes    []struct{ Number int }
	PageInfo struct {
		HasNextPage bool
		EndCursor   *string
	}
}

// pullNumbers pages through acme/uniform, and calls between after each page.
func pullNumbers(t testing.TB, h *Hub, order string, size int, between func()) (numbers []int) {
	t.Helper()
	query := `query($size:Int!,$after:String){repository(owner:"acme",name:"uniform"){
		pullRequests(first:$size,after:$after,orderBy:` + order + `){nodes{number} pageInfo{hasNextPage endCursor}}}}`
	var after *string
	for more := true; more; between() {
		page := data[struct {
			Repository struct{ PullRequests numberPage }
		}](t, h, query, map[string]any{"size": size, "after": after}).Repository.PullRequests
		for _, node := range page.Nodes {
			numbers = append(numbers, node.Number)
		}
		more, after = page.PageInfo.HasNextPage, page.PageInfo.EndCursor
	}
	return numbers
}

const newestFirst = "{field:UPDATED_AT,direction:DESC}"

func TestPagingWhileAnUnreadItemChanges(t *testing.T) {
	for order, want := range map[string][]int{
		newestFirst:                         {5, 4, 2, 1},
		"{field:UPDATED_AT,direction:ASC}":  {1, 2, 4, 5, 3},
		"{field:CREATED_AT,direction:DESC}": {5, 4, 3, 2, 1},
	} {
		h := serve(t, sample.Uniform(5), Options{})
		touch := func() { h.Edit(func(w *world.World) { w.EditBody(w.Repositories[0].Pulls[2], "Changed") }) }
		if got := pullNumbers(t, h, order, 2, touch); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", order, got, want)
		}
	}
}

func TestCursors(t *testing.T) {
	s := newShop()
	tip := s.Commit(s.repository, s.otter, "Second")
	s.Commit(s.repository, s.otter, "Pushed during the walk")
	h := serve(t, s.World, Options{})
	expect(t, h, inShop(`defaultBranchRef{target{...on Commit{history(first:5,after:"`+tip.OID+` 0"){nodes{message}}}}}`),
		"{r:{defaultBranchRef:{target:{history:{nodes:[{message:Initial commit}]}}}}}")
	expect(t, h, inShop(`issues(first:1,after:"junk"){totalCount}`), "{r:null} !INVALID_CURSOR_ARGUMENTS[r,issues]")
}

// everyField selects each field of a type that has a resolver and needs no argument.
func everyField(t *ast.Definition, object any, depth int) string {
	selection := "__typename"
	for _, f := range t.Fields {
		required := slices.ContainsFunc(f.Arguments, func(a *ast.ArgumentDefinition) bool { return a.Type.NonNull && a.DefaultValue == nil })
		switch result := currentSchema().Types[f.Type.Name()]; {
		case required || resolverFor(t.Name, f.Name, object) == nil:
		case result.IsLeafType():
			selection += " " + f.Name
		case depth == 0:
		case f.Name == "reactions" || f.Name == "reviewThreads" || f.Name == "watchers":
			selection += " " + f.Name + "{totalCount}"
		case strings.HasSuffix(result.Name, "Connection"):
			selection += " " + f.Name + "(first:20){totalCount edges{cursor node{__typename}}}"
		default:
			selection += " " + f.Name + "{" + everyField(result, nil, depth-1) + "}"
		}
	}
	return selection
}

// eventfulWorld changes a company until it holds every type of event.
func eventfulWorld(t *testing.T) *world.World {
	t.Helper()
	w, random := sample.Company(1, testTime, 60), rand.New(rand.NewPCG(1, 0))
	var missing []string
	for range 20 {
		for range 500 {
			sample.RandomChange(w, random)
		}
		missing = strings.Fields(eventTypes)
		for _, it := range w.Items() {
			for _, e := range it.Events {
				missing = choose.Without(missing, e.Type)
			}
		}
		if len(missing) == 0 {
			return w
		}
	}
	t.Fatalf("no change writes %v", missing)
	return nil
}

func TestEveryObjectAnswersEveryField(t *testing.T) {
	h := serve(t, eventfulWorld(t), Options{})
	ids, examples := map[string][]string{}, map[string]identified{}
	nodes := h.index.mainNodes()
	maps.Copy(nodes, h.index.smallNodes())
	for id, node := range nodes {
		ids[typeName(node)], examples[typeName(node)] = append(ids[typeName(node)], id), node
	}
	for name, all := range ids {
		query := "query($ids:[ID!]!){nodes(ids:$ids){...on " + name + "{" + everyField(currentSchema().Types[name], examples[name], 2) + "}}}"
		for batch := range slices.Chunk(all, maxIDs) {
			if r := post(h, query, map[string]any{"ids": batch}); r.lost != nil || len(r.Errors) > 0 {
				t.Errorf("%s: %v %.300s", name, r.lost, encode(r.Errors))
			}
		}
	}
}

func BenchmarkList100000Pulls(b *testing.B) {
	h := serve(b, sample.Uniform(100_000), Options{Limit: 1 << 30, Window: time.Hour})
	for b.Loop() {
		if got := len(pullNumbers(b, h, newestFirst, maxPage, func() {})); got != 100_000 {
			b.Fatalf("listed %d", got)
		}
	}
}
