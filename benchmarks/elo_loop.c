/* How fast Elo could be: no checks, no quoting, and only the plain file that ratings.py writes.
 * Usage: elo_loop GAMES.csv RATINGS.csv */
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SEATS = 1 << 16, LONGEST = 24 };
static struct player { char name[LONGEST]; double rating; } table[SEATS];

static struct player *find(const char *name) {
    unsigned seat = 0;
    for (const char *letter = name; *letter; letter++) seat = (seat + *letter) * 2654435761u;
    for (seat >>= 16; table[seat].name[0]; seat = (seat + 1) % SEATS)
        if (!strcmp(table[seat].name, name)) return &table[seat];
    strncpy(table[seat].name, name, LONGEST - 1);
    table[seat].rating = 1500;
    return &table[seat];
}

int main(int count, char **words) {
    char line[128];
    FILE *games = count == 3 ? fopen(words[1], "r") : NULL, *ratings = games ? fopen(words[2], "w") : NULL;
    if (!ratings || !fgets(line, sizeof line, games)) return 2;
    while (fgets(line, sizeof line, games)) {
        strtok(line, ",");
        struct player *white = find(strtok(NULL, ","));
        struct player *black = find(strtok(NULL, ","));
        double score = *strtok(NULL, ",") == '1';
        double change = 20 * (score - 1 / (1 + pow(10, (black->rating - white->rating) / 400)));
        white->rating += change;
        black->rating -= change;
    }
    for (struct player *one = table; one < table + SEATS; one++)
        if (one->name[0]) fprintf(ratings, "%s,%.2f\n", one->name, one->rating);
    return fclose(ratings);
}
