package fakehub

import (
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// ask opens question 3, whose answer is a reply, and then the closed idea 4.
func (s *shop) ask() {
	question := s.OpenDiscussion(s.repository, s.heron, world.Questions, "How?")
	s.LabelDiscussion(question, "help")
	s.MarkAnswer(s.ReplyInDiscussion(s.CommentOnDiscussion(question, s.heron, "Anyone?"), s.otter, "So."))
	s.Advance(time.Hour)
	s.CloseDiscussion(s.OpenDiscussion(s.repository, s.otter, "Ideas", "What if"), "OUTDATED")
	s.Advance(time.Hour)
}

func TestDiscussions(t *testing.T) {
	then := func(change func(*shop, *world.Discussion)) func(*shop) {
		return func(s *shop) {
			s.ask()
			change(s, s.repository.Discussions[0])
		}
	}
	inQuestion := func(fields string) string { return inShop(`d:discussion(number:3){` + fields + `}`) }
	numbers := inShop(`d:discussions(first:9){nodes{number}}`)
	thread := inQuestion(`answer{body} c:comments(first:9){totalCount nodes{body author{login} r:replies(first:9){nodes{body}}}}`)
	runShopCases(t, []shopCase{
		{name: "none", query: inShop(`on:hasDiscussionsEnabled d:discussions{totalCount}`), want: `{r:{on:false,d:{totalCount:0}}}`},
		{
			name: "fields", change: (*shop).ask,
			query: inShop(`d:discussions(first:9){nodes{number stateReason isAnswered category{isAnswerable} labels(first:9){nodes{name}}}}`),
			want: `{r:{d:{nodes:[{number:4,stateReason:OUTDATED,isAnswered:null,category:{isAnswerable:false},labels:{nodes:[]}},` +
				`{number:3,stateReason:null,isAnswered:true,category:{isAnswerable:true},labels:{nodes:[{name:help}]}}]}}}`,
		},
		{
			name: "filters", change: (*shop).ask,
			query: inShop(`a:discussions(first:9,states:CLOSED){nodes{number}} b:discussions(first:9,answered:true){nodes{number}}`),
			want:  `{r:{a:{nodes:[{number:4}]},b:{nodes:[{number:3}]}}}`,
		},
		{
			name: "a reply is the answer", change: (*shop).ask, query: thread,
			want: `{r:{d:{answer:{body:So.},c:{totalCount:1,nodes:[{body:Anyone?,author:{login:heron},r:{nodes:[{body:So.}]}}]}}}}`,
		},
		{
			name: "a comment moves it up", query: numbers, want: `{r:{d:{nodes:[{number:3},{number:4}]}}}`,
			change: then(func(s *shop, d *world.Discussion) { s.CommentOnDiscussion(d, s.otter, "More") }),
		},
		{
			name: "a reply does not", query: numbers, want: `{r:{d:{nodes:[{number:4},{number:3}]}}}`,
			change: then(func(s *shop, d *world.Discussion) { s.ReplyInDiscussion(d.Answer, s.heron, "Thanks") }),
		},
		{
			name: "a deleted comment keeps its replies", query: thread,
			change: then(func(s *shop, d *world.Discussion) { s.DeleteDiscussionComment(d.Comments[0]) }),
			want:   `{r:{d:{answer:{body:So.},c:{totalCount:1,nodes:[{body:,author:null,r:{nodes:[{body:So.}]}}]}}}}`,
		},
		{
			name: "a deleted answer and account", query: thread,
			change: then(func(s *shop, d *world.Discussion) { s.DeleteDiscussionComment(d.Answer); s.DeleteUser(s.heron) }),
			want:   `{r:{d:{answer:null,c:{totalCount:1,nodes:[{body:Anyone?,author:null,r:{nodes:[]}}]}}}}`,
		},
		{name: "deleted", change: then((*shop).DeleteDiscussion), query: inQuestion(`title`), want: `{r:{d:null}} !NOT_FOUND[r,d]`},
		{name: "denied", change: (*shop).ask, faults: Faults{DiscussionsForbidden: true}, query: numbers, want: `{r:null} !FORBIDDEN[r,d]`},
	})
}
