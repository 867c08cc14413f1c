/* Graph files with names, columns and formats of their own. */
#include "embed_fixtures.h"
#include "io/embedding_file.h"
#include "io/network_export.h"

#include <stdlib.h>
#include <string.h>

#define MATRIX "%%MatrixMarket matrix "
#define GRAPHML(keys, body)                                                                        \
    "<graphml xmlns='http://graphml.graphdrawing.org/xmlns'>" keys "<graph>\n" body                \
    "</graph></graphml>"

/* Each link as its two labels, and its weight if it has one. */
static bool is_read_as(const char *path, const char *content, bool is_guest, const char *wanted) {
    write_file(path, content);
    ptc_network *network = is_guest ? make_guest(path) : make_machine(path, NULL);
    char found[512];
    FILE *stream = fmemopen(found, sizeof found, "w");
    REQUIRE(stream != NULL);
    fprintf(stream, "%d:", network->node_count);
    for (ptc_link link = 0; link < network->link_count; link++) {
        char labels[2][PTC_LABEL_CAPACITY];
        ptc_network_label(network, network->link_ends[link][0], labels[0]);
        ptc_network_label(network, network->link_ends[link][1], labels[1]);
        fprintf(stream, " %s~%s", labels[0], labels[1]);
        if (network->link_weight) {
            fprintf(stream, "=%g", network->link_weight[link]);
        }
    }
    fclose(stream);
    ptc_network_destroy(network);
    if (strcmp(found, wanted) != 0) {
        printf("\n%s\nwas read as \"%s\", not \"%s\"\n", content, found, wanted);
    }
    return strcmp(found, wanted) == 0;
}

static void every_format_gives_the_same_path(void) {
    static const char *const files[][2] = {
        {"a.csv", "id,node1,node2\n7,1,3\n8,3,2\n"},
        {"a.csv", "label,Source Node,Target Node,weight\n,1,3,\n#3,3,2,1\n"},
        {"a.csv", "note,to,from\n\"two\nlines, \"\"quoted\"\"\",1,3\nrack #1,3,2\n"},
        {"a.csv", "Source Port,Source,Target Port,Target\n9,1,8,3\n7,3,6,2\n"},
        {"a.csv", "#,source,target\n1,1,3\n2,3,2\n"},
        {"a.csv", "My links,,\n,,\nid,left,right\n5,1,3\n6,3,2\n"},
        {"a.csv", ",1,3\n,3,2\n"},
        {"a.csv", "1;3;0,5\n3;2;1,5\n"},
        {"a.csv", "source,target\n1,3\nsource,target\n3,2\n"},
        {"a.tsv", "label\tsource\ttarget\n\t1\t3\nx y\t3\t2\n"},
        {"a.txt", "1\t\t3\n3\t2\n"},
        {"a.txt", "Source Node Target Node\n1 3\n3 2\n"},
        {"a.txt", "\"from\" \"to\"\n\"1\" 1 3\n\"2\" 3 2\n"},
        {"a.txt", "1\t\t3\t7\n3\t2\t\t7\n"},
        {"a.txt", "from\t\tto\t\tweight\n1\t\t3\t\t7\n3\t2\t7\n"},
        {"a.tsv", "\tlabel\tsource\ttarget\n0\t\t1\t3\n1\t\t3\t2\n"},
        {"a.txt", "1, 3, 1\n3\t2\t1\n"},
        {"a.txt", "1 3 // why\n3,2\n"},
        {"a.txt", "# source target weight\n1 3 7\n3 2 7\n"},
        {"a.csv", "\"1;3;7\"\n\"3;2;7\"\n"},
        {"a.csv", "n1,n2,Gewicht\n1,3,7\n3,2,7\n"},
        {"a.csv", "a,b,bytes\n1,3,7\n3,2,7\n"},
        {"list.graph", "1 3\n3 2\n"},
        {"list.mtx", "% why\n1 3 7\n3 2 7\n"},
        {"a.txt", "01 03\n03 02\n"},
        {"a.mtx", MATRIX "coordinate pattern symmetric\n% why\n\n3 3 3\n3 1\n2 2\n3 2\n"},
        {"a.MTX", MATRIX "coordinate real general\n3 3 4\n1 3 -1e-3\n3 1 2\n1 2 0\n2 3 1\n"},
        {"a.mtx", MATRIX "coordinate complex hermitian\n3 3 2\n3 1 0 1\n3 2 1 0\n"},
        {"a.mtx", MATRIX "array integer general\n3 3\n1\n0\n1\n0\n0\n0\n0\n1\n0\n"},
        {"a.mtx", MATRIX "array real symmetric\n3 3\n0\n0\n1\n0\n1\n0\n"},
        {"a.mtx", MATRIX "array real skew-symmetric\n3 3\n0\n1\n1\n"},
        {"a.graph", "% why\n3 2\n3\n% more\n3\n1 2\n\n"},
        {"a.graph", "3 2 111 2\n9 1 1 3 5\n9 1 1 3 6\n9 1 1 1 5 2 6\n"},
        {"a.grf", "0\n3 4\n1 000\n1 3\n1 3\n2 1 2\n"},
        {"a.grf", "0 3 4 0 111 3 9 2 5 1 6 2\n1 9 1 5 3\n2 9\n1 6 3\n"}};
    for (size_t i = 0; i < PTC_LENGTH(files); i++) {
        CU_ASSERT(is_read_as(files[i][0], files[i][1], false, "3: 1~3 2~3"));
    }
}

static void names_become_labels(void) {
    static const char *const lists[][2] = {
        {"sw-b sw-a\nsw-a sw-c\n", "3: sw-b~sw-a sw-a~sw-c"},
        {"From,To\nrack 1,\"a, b\"\nrack 1,rack #2\n", "3: rack 1~a, b rack 1~rack #2"},
        {"node1 node2\nnode2 node3\n", "3: node1~node2 node2~node3"},
        {"source target\ntarget x\n", "3: source~target target~x"},
        {"Source Node Target Node\na b\nb c\n", "3: a~b b~c"},
        {"0,0 0,1\n0,1 1,1\n", "3: 0,0~0,1 0,1~1,1"},
        {"(0, 0) (0, 1) {}\n(0, 1) (1, 1) {'a': 1}\n", "3: (0, 0)~(0, 1) (0, 1)~(1, 1)"},
        {"a b {'x': 1, 'y': 2}\nb c {'x': 1, 'y': 2}\n", "3: a~b b~c"},
        {"a b # one, two\nb c # three, four\n", "3: a~b b~c"},
        {"30 10\n20 30\n", "3: 10~30 20~30"},
        {"000 001\n001 011\n", "3: 000~001 001~011"},
        {"1.0 1.1\n1.1 1.2\n1.2 1.3\n1.3 1\n", "5: 1.0~1.1 1~1.3 1.1~1.2 1.2~1.3"},
        {"\uff41 b\nb c\n", "3: \uff41~b b~c"},
        {"a b\nb c\nc 0\n", "4: 0~c a~b b~c"},
        {"0 99999999999\n", "2: 0~99999999999"}};
    for (size_t i = 0; i < PTC_LENGTH(lists); i++) {
        CU_ASSERT(is_read_as("list", lists[i][0], false, lists[i][1]));
    }
}

static void guests_may_be_in_parts_and_have_weights(void) {
    CU_ASSERT(is_read_as("parts", "0 1\n2 3\n", true, "4: 0~1 2~3"));
    CU_ASSERT(is_read_as("parts", "a b\nc d\n", true, "4: a~b c~d"));
    CU_ASSERT(is_read_as("parts.graph", "4 1 1\n3 7\n\n1 7\n", true, "4: 1~3=7"));
    CU_ASSERT(is_read_as("parts.grf", "0\n3 2\n0 010\n1 7 2\n0\n1 7 0\n", true, "3: 0~2=7"));
    ptc_embedding *embedding = make_embedding((ptc_embedding_request){.guest = "parts"});
    CU_ASSERT(is_sound(embedding));
    ptc_embedding_destroy(embedding);
    CU_ASSERT(is_refused((ptc_embedding_request){.machine = "parts.graph"}, "disconnected"));
}

static void check_refusals(const char *const (*cases)[3], size_t count) {
    for (size_t i = 0; i < count; i++) {
        write_file(cases[i][0], cases[i][1]);
        CU_ASSERT(is_refused((ptc_embedding_request){.guest = cases[i][0]}, cases[i][2]));
    }
}

static void doubts_and_damage_are_refused(void) {
    static const char *const cases[][3] = {
        {"b.csv", "source,target,weight\n1,2,1\n2,3,1\n3,,1\n",
         "line 4: \"3,,1\": column 2 is blank"},
        {"b.csv", "source,target,weight\n1,2,1\n\"3,,1\"\n", "line 3"},
        {"b.tsv", "1\t2\t1\n\t3\t1\n", "column 1 is blank"},
        {"b.csv", "a,b,c\n1,2,3\n2,3,4\n", "leaves in doubt"},
        {"b.csv", "source,source,target\n1,2,3\n2,3,4\n", "leaves in doubt"},
        {"b.csv", "id,from,to\n1,2,3\n2,3,4,5\n", "line 3"},
        {"b.csv", "from,to\na,b\n\"b,c\n", "never closed"},
        {"b.csv", "from,to\na,b\nb,#N/A\n", "spreadsheet's error"},
        {"b.csv", "from,to\na,b\nb,NA\n", "line 3: \"b,NA\": 'NA' marks a missing value"},
        {"b.csv", "Link,Device,Peer,Port,Peer Port\n1,a,b,1,2\n2,b,c,3,4\n", "leaves in doubt"},
        {"b.csv", "n1,n2,n3\n1,2,3\n2,3,4\n", "leaves in doubt"},
        {"b.txt", "# id source target\n0 1 2\n1 2 3\n", "names other ends"},
        {"b.txt", "id,from,to\n0 1 2\n1 2 3\n2 3 4\n3 4 5\n", "names other ends"},
        {"b.xml", "<?xml version='1.0'?>\n<graphml a='b'/>\n", "end in .graphml"},
        {"b.gml", "graph [\nnode [\nid 0\n]\n]\n", "this is GML"},
        {"b.mm", MATRIX "coordinate pattern general\n2 2 1\n1 2\n", "end in .mtx"},
        {"b.mtx", MATRIX "coordinate real general\n2 3 1\n1 2 1\n", "not square"},
        {"b.csv", "from,to\n", "has no links"},
        {"b.txt", "one other\na b\nb c\nc a\n", "may be a header"},
        {"b.csv", "from,to\na,b\nb,1 2\n", "'1 2' is not one node"},
        {"b.csv", "from,to\na,b\nb,c\nc,a\n1 2\n", "with the file's delimiter"},
        {"b.txt", "3 3\n0 1\n", "self-loop"},
        {"b.txt", "4 6\n1 2\n1 3\n1 4\n2 3\n2 4\n3 4\n", "counts of nodes and links"},
        {"b.txt", "a b\nb \xe9\n", "not UTF-8"},
        {"b.mtx", "2 2 1\n1 2\n", "starts with a line such as"},
        {"b.mtx", MATRIX "coordinate pattern general\n2 3 1\n1 2\n", "not square"},
        {"b.mtx", MATRIX "coordinate pattern general\n2 2 2\n1 2\n", "after 1 of its 2 entries"},
        {"b.mtx", MATRIX "coordinate pattern general\n2 2 1\n1 2\n2 1\n", "declares only 1"},
        {"b.mtx", MATRIX "coordinate pattern general\n2 2 1\n0 1\n", "from 1 to 2, not '0'"},
        {"b.mtx", MATRIX "coordinate real general\n2 2 1\n1 2\n", "value is missing"},
        {"b.graph", "3 2\n2\n1 3\n1\n", "line 3: the edge 2-3 is not listed at its other end"},
        {"b.graph", "2 2\n2\n1\n", "declares 2 edges but lists 1"},
        {"b.graph", "2 1 1\n2 5\n1 6\n", "another weight"},
        {"b.graph", "2 1\n2\n1\n1\n", "vertices have ended"},
        {"b.grf", "0\n2 2\n0 000\n1 1\n1\n", "the file ends where a neighbour"},
        {"b.grf", "0\n2 2\n0 100\n5 1 6\n6 1 7\n", "uses 3 labels"},
        {"b.grf", "", "is empty"}};
    check_refusals(cases, PTC_LENGTH(cases));
    write_file("empty.map", "");
    CU_ASSERT(
        is_refused((ptc_embedding_request){.embedding = "empty.map"}, "'empty.map' is empty"));
}

static void choices_are_named_in_a_note(void) {
    static const char *const cases[][3] = {
        {"n.csv", "id,node1,node2\n7,1,3\n8,3,2\n", "columns 2 (node1) and 3 (node2)"},
        {"n.csv", "from,to\nsw1,SW2\nsw2,sw1\n", "'SW2' and 'sw2' are two nodes"},
        {"n.csv", "999,\"1,000\"\n\"1,000\",\"1,001\"\n", "mixes numbers with names"},
        {"n.txt", "4 3\n0 1\n1 2\n2 3\n", "line 1 is read as a link"},
        {"n.grf", "0 1\n1 2\n", "read as an edge list"}};
    for (size_t i = 0; i < PTC_LENGTH(cases); i++) {
        write_file(cases[i][0], cases[i][1]);
        ptc_network *machine = make_machine(cases[i][0], NULL);
        CU_ASSERT(machine->note && strstr(machine->note, cases[i][2]));
        ptc_network_destroy(machine);
    }
}

static void numbers_and_labels_are_kept_everywhere(void) {
    static const char *const cases[][4] = {
        {"10 20\n20 30\n30 40\n40 10\n10 30\n", "40,30-10", "40,10-30", "30"},
        {"a-1 b\nb <c>\n<c> a\na a-1\na-1 <c>\n", "a, a-1-<c>", "3,0-2", "<c>"},
        {"0,0 0,1\n0,1 1,1\n1,1 1,0\n1,0 0,0\n0,0 1,1\n", "(1,0),(0,0)-(1,1)", "3,0-2", "(1,1)"}};
    for (size_t i = 0; i < PTC_LENGTH(cases); i++) {
        write_file("named", cases[i][0]);
        ptc_embedding *made =
            make_embedding((ptc_embedding_request){"named", .failures = cases[i][1]});
        CU_ASSERT(ptc_embedding_save(made, "saved.json", NULL) == PTC_OK && remove("named") == 0);
        ptc_embedding *loaded = make_embedding((ptc_embedding_request){.embedding = "saved.json"});
        void *image = NULL;
        size_t bytes = 0;
        ptc_embedding *copy = NULL;
        REQUIRE(ptc_embedding_pack(loaded, &image, &bytes, NULL) == PTC_OK);
        REQUIRE(ptc_embedding_unpack(image, bytes, &copy, NULL) == PTC_OK);
        ptc_node node = PTC_NONE;
        CU_ASSERT(same_embedding(made, copy));
        CU_ASSERT_STRING_EQUAL(copy->machine->failures, cases[i][2]);
        CU_ASSERT(ptc_network_parse_node(copy->machine, cases[i][3], &node, NULL) == PTC_OK &&
                  node == 2);
        free(image);
        ptc_embedding_destroy(made);
        ptc_embedding_destroy(loaded);
        ptc_embedding_destroy(copy);
    }
}

static void check_round_trip(const ptc_network *network, const ptc_export_format *format) {
    char path[32];
    snprintf(path, sizeof path, "export%s", format->extension);
    FILE *stream = fopen(path, "w");
    REQUIRE(stream != NULL);
    format->write(network, stream);
    fclose(stream);
    ptc_network *back = make_machine(path, NULL);
    CU_ASSERT(same_links(network, back));
    for (ptc_node node = 0; !strcmp(format->name, "graphml") && node < back->node_count; node++) {
        CU_ASSERT_STRING_EQUAL(ptc_network_node_name(back, node).text,
                               ptc_network_node_name(network, node).text);
    }
    ptc_network_destroy(back);
}

static void exports_are_read_back(void) {
    write_file("odd", "<a>&amp; \"b \"\"c\"\"\"\n<a>&amp; =1+\\\n");
    static const char *const specs[] = {"pt:3x2", "cube:4", "eeh:1,1,2", "odd"};
    for (size_t i = 0; i < PTC_LENGTH(specs); i++) {
        ptc_network *network = make_machine(specs[i], NULL);
        for (const ptc_export_format *format = ptc_export_formats; format->name; format++) {
            if (strcmp(format->name, "dot") != 0 &&
                (PTC_READS_GRAPHML || strcmp(format->name, "graphml") != 0)) {
                check_round_trip(network, format);
            }
        }
        ptc_network_destroy(network);
    }
}

static void graphml_is_read_or_the_library_is_named(void) {
    static const char plain[] =
        GRAPHML("", "<edge source='b' target='a'/><node id='a'/><node id='b'/>");
    if (!PTC_READS_GRAPHML) {
        check_refusals((const char *const[][3]){{"a.graphml", plain, "install libxml2"}}, 1);
        return;
    }
    CU_ASSERT(is_read_as("a.graphml", plain, false, "2: a~b"));
    CU_ASSERT(is_read_as(
        "a.graphml",
        GRAPHML("<key id='n' for='node' attr.name='name'/><key id='w' "
                "attr.name='weight'><default>2</default></key>",
                "<node id='n0'><data key='n'>x &amp; y</data></node><node id='n1'><data "
                "key='n'>z</data></node>"
                "<node id='n2'><data key='n'>w</data></node><edge source='n0' target='n1'/>"
                "<edge source='n2' target='n1'><data key='w'>0.5</data></edge>"),
        true, "3: x & y~z=2 z~w=0.5"));
    CU_ASSERT(is_read_as("a.graphml",
                         GRAPHML("<key id='i' for='edge' attr.name='weight'/><key id='r' "
                                 "for='edge' attr.name='weight'/>",
                                 "<node id='a'/><node id='b'/><node id='c'/>"
                                 "<edge source='a' target='b'><data key='i'>5</data></edge>"
                                 "<edge source='b' target='c'><data key='r'>2.5</data></edge>"),
                         true, "3: a~b=5 b~c=2.5"));
    static const char *const cases[][3] = {
        {"b.graphml", GRAPHML("", "<node id='a'/><edge source='a' target='b'/>"),
         "line 2: \"<edge>\": its target 'b'"},
        {"b.graphml", GRAPHML("", "<node id='a'/><node id='a'/>"), "two nodes have the id"},
        {"b.graphml", GRAPHML("", "<node id='a'><graph/></node>"), "nested graph"},
        {"b.graphml", GRAPHML("", "<node id='a'/><hyperedge/>"), "hyperedges"},
        {"b.graphml", GRAPHML("", "<node id='a'>"), "not valid XML"},
        {"b.graphml", "<svg/>", "no GraphML graph"}};
    check_refusals(cases, PTC_LENGTH(cases));
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(every_format_gives_the_same_path),
        TEST_CASE(names_become_labels),
        TEST_CASE(guests_may_be_in_parts_and_have_weights),
        TEST_CASE(doubts_and_damage_are_refused),
        TEST_CASE(choices_are_named_in_a_note),
        TEST_CASE(numbers_and_labels_are_kept_everywhere),
        TEST_CASE(exports_are_read_back),
        TEST_CASE(graphml_is_read_or_the_library_is_named),
    };
    return run_in_scratch_folder(argc, argv, cases, PTC_LENGTH(cases));
}
