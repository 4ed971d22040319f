# The report's own wording, in each of its languages.

# Chapters
overview: {en: Overview, fr: Vue d’ensemble}
galaxy: {en: Galaxy, fr: Galaxie}
cities: {en: Cities, fr: Villes}
indicators: {en: Indicators, fr: Indicateurs}
frontier: {en: Frontier, fr: Frontière}
journal: {en: Journal, fr: Journal}
audits: {en: Audits, fr: Audits}
methods: {en: Methods, fr: Méthodes}
footer:
  en: >-
    Made by TerriScan from the study’s ledger, under charter {charter}. The command “terriscan
    verify” recalculates every value from its pinned sources.
  fr: >-
    Établi par TerriScan d’après le grand livre de l’étude, sous la charte {charter}. La commande
    « terriscan verify » recalcule chaque valeur à partir de ses sources figées. Les définitions,
    les limites, le journal et les carnets sont cités dans leur langue d’origine.
stopped:
  en: The study is stopped. These pages show its last accepted version.
  fr: L’étude est à l’arrêt. Ces pages montrent sa dernière version acceptée.
refusal: {en: No figures are shown, fr: Aucun chiffre n’est affiché}
refusal_lead:
  en: "The gauges were checked against the ledger, and they do not agree."
  fr: "Les jauges ont été confrontées au grand livre, et elles ne concordent pas."
refusal_next: {en: "To find the cause, run", fr: "Pour en trouver la cause, lancez"}

# States
state_GRAVE: {en: provenance-complete, fr: provenance complète}
state_QUALIFIE: {en: qualified, fr: qualifiée}
state_PUBLIC_NOT_FOUND: {en: proven unpublished, fr: non-publication établie}
state_EN_ATTENTE_G2: {en: awaiting denominator, fr: dénominateur attendu}
state_NFE: {en: not found in this run, fr: non trouvée à ce stade}
state_A_FAIRE: {en: open, fr: à faire}
state_stale: {en: stale, fr: périmée}
means_GRAVE:
  en: "Its raw values, formula, sources and perimeter are all pinned and reviewed."
  fr: "Ses valeurs brutes, sa formule, ses sources et son périmètre sont figés et relus."
means_QUALIFIE:
  en: "It can be recalculated in the same way, and has a declared limitation."
  fr: "Elle se recalcule de la même façon, et porte une limite déclarée."
means_PUBLIC_NOT_FOUND:
  en: >-
    A recorded and attested search found no published figure at a stated tier. This describes
    publication, and not what the city knows.
  fr: >-
    Une recherche consignée et attestée n’a trouvé aucun chiffre publié à un échelon donné. Ce
    constat porte sur la publication, non sur ce que sait la ville.
means_EN_ATTENTE_G2:
  en: "The numerator is pinned, and the official denominator is not yet."
  fr: Le numérateur est figé ; le dénominateur officiel ne l’est pas encore.
means_NFE:
  en: A try gave no value. That does not show that none is published.
  fr: Une tentative n’a pas donné de valeur. Cela ne prouve pas qu’aucune n’est publiée.
means_A_FAIRE: {en: Nothing has been tried yet., fr: Rien n’a encore été tenté.}
means_stale:
  en: >-
    An input has changed since the cell was made, or its absence has lapsed. It counts in no rate
    and no rank.
  fr: >-
    Une donnée d’entrée a changé depuis le calcul, ou le constat d’absence a expiré. La cellule ne
    compte dans aucun taux ni aucun rang.
provenance_complete: {en: Provenance-complete, fr: Provenance complète}
terminal_closure: {en: Terminal closure, fr: Clôture terminale}
rates_explained:
  en: >-
    A cell is one indicator for one city. The provenance-complete rate counts values whose every
    input is pinned. Terminal closure adds qualified values and proven absences. Both divide by all
    cells, and neither counts a stale one.
  fr: >-
    Une cellule est un indicateur pour une ville. Le taux de provenance complète compte les valeurs
    dont toutes les entrées sont figées. La clôture terminale y ajoute les valeurs qualifiées et les
    absences établies. Tous deux se rapportent à l’ensemble des cellules, et aucun ne compte une
    cellule périmée.
states_link: {en: What each state means, fr: Le sens de chaque état}
of_cells: {en: "{part} of {cells} cells", fr: "{part} sur {cells} cellules"}
charter_version: {en: "Charter {charter}", fr: "Charte {charter}"}

# The starter registry's axes. Any other is shown by its code.
axis_RA: {en: Regional governance, fr: Gouvernance régionale}
axis_CUE: {en: Economic centrality, fr: Centralité économique}
axis_ULV: {en: Local urbanism, fr: Urbanisme local}
axis_MY: {en: The study’s own, fr: Propres à l’étude}

# Overview
overview_title: {en: The state of the study, fr: L’état de l’étude}
overview_lead:
  en: >-
    Every value in these pages leads to its formula, its sources and the notebook that made it.
    Every gap says what was tried.
  fr: >-
    Chaque valeur de ces pages mène à sa formule, à ses sources et au carnet qui l’a produite.
    Chaque lacune dit ce qui a été tenté.
countries_count: {en: "Countries: {count}", fr: "Pays : {count}"}
groups_count: {en: "Groups: {count}", fr: "Groupes : {count}"}
pending: {en: Decisions pending, fr: Décisions en attente}
nothing_pending: {en: No decision is waiting for anyone., fr: Aucune décision n’est en attente.}
no_cities:
  en: The study has no city yet. Add one with
  fr: L’étude ne compte encore aucune ville. Ajoutez-en une avec
open_data: {en: What one command would add, fr: Ce qu’une seule commande ajouterait}
open_data_note:
  en: >-
    In the study's folder, this command downloads outlines and open datasets, and measures up to
    {cells} more values of {count} indicators. It shows each download's size first.
  fr: >-
    Dans le dossier de l’étude, cette commande télécharge des contours et des données ouvertes, puis
    mesure jusqu’à {cells} valeurs de plus, pour {count} indicateurs. Elle annonce d’abord la taille
    de chaque téléchargement.
own_cities: {en: "For cities of your own:", fr: "Pour vos propres villes :"}
left_for_publications:
  en: "Indicators that only publications can fill: {count}."
  fr: "Indicateurs que seules des publications peuvent remplir : {count}."
by_axis: {en: Completion by axis, fr: Avancement par axe}
figure_axes: {en: The two rates of each axis, fr: Les deux taux de chaque axe}
caption_axes: {en: Share of each axis’s cells., fr: Part des cellules de chaque axe.}
figure_panel: {en: The panel, fr: Le panel}
caption_panel:
  en: >-
    Each city at its reference point. Grey marks the towns of the gazetteer (GeoNames, CC BY 4.0).
  fr: >-
    Chaque ville à son point de référence. Le gris marque les villes du répertoire (GeoNames, CC BY
    4.0).
figure_city: {en: Closure by group and city, fr: Clôture par groupe et par ville}
caption_city:
  en: "Terminal closure, in percent of each group’s cells."
  fr: "Clôture terminale, en pourcentage des cellules de chaque groupe."
figure_country: {en: Closure by group and country, fr: Clôture par groupe et par pays}
caption_country:
  en: "Terminal closure in percent, over the cells of all the country’s cities."
  fr: "Clôture terminale en pourcentage, sur les cellules de toutes les villes du pays."
figure_matrix: {en: Every cell, fr: Toutes les cellules}
caption_matrix:
  en: "A row for each city, and a column for each indicator."
  fr: "Une ligne par ville, une colonne par indicateur."
figure_timeline: {en: Completion over time, fr: Avancement dans le temps}
caption_timeline:
  en: >-
    Cells after each lot of the journal. Unlike the rates, these counts keep a stale cell until a
    lot renews it.
  fr: >-
    Cellules après chaque lot du journal. À la différence des taux, ces effectifs gardent une
    cellule périmée jusqu’à ce qu’un lot la renouvelle.
figure_galaxy: {en: The galaxy of indicators, fr: La galaxie des indicateurs}
caption_galaxy:
  en: >-
    A hollow star has no closed cell. A green diamond marks a change by one of the ten latest lots
    that concern cells, and an orange cross one that was not accepted.
  fr: >-
    Une étoile creuse n’a aucune cellule close. Un losange vert signale une modification par l’un
    des dix derniers lots portant sur des cellules, une croix orange un lot non accepté.
galaxy_lead:
  en: >-
    A star for each indicator, a cluster for each group and an arm for each axis. A star shines with
    the share of cities whose cell is closed. Each star leads to its indicator, and each mark to its
    lot.
  fr: >-
    Une étoile par indicateur, un amas par groupe, un bras par axe. L’éclat d’une étoile suit la
    part des villes dont la cellule est close. Chaque étoile mène à son indicateur, chaque marque à
    son lot.
star: {en: "{name}: {closed} of {cells} closed", fr: "{name} : clôture {closed} sur {cells}"}
how_drawn: {en: How it was drawn, fr: Voir le calcul}
how_drawn_title: {en: How the figures were drawn, fr: Le calcul des figures}
whole_journal: {en: The whole journal, fr: Tout le journal}
context: {en: Context, fr: Contexte}
recommendation: {en: Recommendation, fr: Recommandation}
options: {en: Options, fr: Options}
lots_waiting: {en: Lots that wait on it, fr: Lots en attente}
this_version: {en: This version, fr: Cette version}
commit: {en: Ledger commit, fr: Commit du grand livre}
last_lot: {en: Last lot, fr: Dernier lot}
gauges: {en: Gauges, fr: Jauges}
gauges_checked:
  en: >-
    Counted from the cells, and found equal to the cities’ tables and to a replay of the journal.
  fr: >-
    Comptées d’après les cellules, et trouvées égales aux tableaux des villes et au journal rejoué.

# Column heads and short labels
axis: {en: Axis, fr: Axe}
cells: {en: Cells, fr: Cellules}
city: {en: City, fr: Ville}
closed: {en: Closed, fr: Closes}
code: {en: Code, fr: Code}
country: {en: Country, fr: Pays}
date: {en: Date, fr: Date}
indicator: {en: Indicator, fr: Indicateur}
lot: {en: Lot, fr: Lot}
perimeter: {en: Perimeter, fr: Périmètre}
period: {en: Period, fr: Période}
product: {en: Product, fr: Produit}
rank: {en: Rank, fr: Rang}
state: {en: State, fr: État}
typology: {en: Typology, fr: Typologie}
undated: {en: undated, fr: non datée}
unit: {en: Unit, fr: Unité}
value: {en: Value, fr: Valeur}

# Cities and indicators
values: {en: Values and tries, fr: Valeurs et tentatives}
values_note: {en: Each value leads to its provenance., fr: Chaque valeur mène à sa provenance.}
rank_note:
  en: >-
    Rank 1 is the highest value, which need not be the best. Stale and not-comparable cells have no
    rank.
  fr: >-
    Le rang 1 est la valeur la plus élevée, qui n’est pas forcément la meilleure. Les cellules
    périmées ou non comparables n’ont pas de rang.
see_trail: {en: details, fr: détails}
statistical_units: {en: Statistical units, fr: Unités statistiques}
not_tried: {en: Not tried yet, fr: Pas encore tenté}
not_tried_note:
  en: Open indicators in each group. An open cell says nothing about what is published.
  fr: Indicateurs à faire dans chaque groupe. Une cellule à faire ne dit rien de ce qui est publié.
mixes: {en: "mixes {what}", fr: "mêle {what}"}
mixed_warning:
  en: "This row mixes {what}. Some of the differences between its cities may come from that alone."
  fr: "Cette ligne mêle {what}. Une part des écarts entre ses villes peut tenir à cela seul."
not_comparable: {en: not comparable, fr: non comparable}
not_comparable_warning:
  en: "This indicator is not comparable between cities, so its values are not ranked."
  fr: >-
    Cet indicateur n’est pas comparable d’une ville à l’autre ; ses valeurs ne sont donc pas
    classées.
every_city: {en: Every city, fr: Toutes les villes}
so_many_cities: {en: "{count} cities", fr: "{count} villes"}
waiting_for: {en: "Waiting for {what}", fr: "Il manque {what}"}
next_run: {en: Due in the next run, fr: Prévu à la prochaine exécution}
definition: {en: Definition, fr: Définition}
formula: {en: Formula, fr: Formule}
raw_values: {en: Raw values, fr: Valeurs brutes}
method: {en: Method, fr: Méthode}
tiers: {en: Admitted tiers, fr: Échelons admis}
bounds: {en: Physical bounds, fr: Bornes physiques}
band: {en: Plausible band, fr: Plage plausible}
from_to: {en: "{low} to {high}", fr: "de {low} à {high}"}
reference: {en: Reference, fr: Référence}
qualified_when: {en: Limitations checked, fr: Limites contrôlées}
standard: {en: Standard, fr: Norme}
note: {en: Note, fr: Remarque}

# A cell
tier_of: {en: "{tier} tier", fr: "échelon {tier}"}
stale_warning:
  en: "This cell is stale, and counts in no rate and no rank."
  fr: "Cette cellule est périmée, et ne compte dans aucun taux ni aucun rang."
limitations: {en: Declared limitations, fr: Limites déclarées}
executed_notebook: {en: Executed notebook, fr: Carnet exécuté}
notebook_of: {en: "The notebook of lot {lot}", fr: "Le carnet du lot {lot}"}
from_cell: {en: From the cell, fr: D’après la cellule}
window: {en: Pinned window, fr: Fenêtre figée}
outside: {en: Outside comparison, fr: Comparaison externe}
outside_note:
  en: "Another producer’s figures, matched by country and name. They are not values of this study."
  fr: >-
    Chiffres d’un autre producteur, rapprochés par le pays et le nom. Ce ne sont pas des valeurs de
    cette étude.
in_this_study: {en: This study, fr: Cette étude}
elsewhere: {en: Elsewhere, fr: Ailleurs}
differences: {en: What differs, fr: Ce qui diffère}
beside: {en: Beside the value, fr: En regard de la valeur}
beside_note:
  en: "These serve to check it, and do not enter the formula."
  fr: "Ces chiffres servent à la contrôler, et n’entrent pas dans la formule."
printed: {en: As printed, fr: Tel qu’imprimé}
row: {en: Row, fr: Ligne}
column: {en: Column, fr: Colonne}
table_caption: {en: Caption, fr: Titre}
scale: {en: Document’s scale, fr: Échelle du document}
covers: {en: Statistical unit, fr: Unité statistique}
stated_year: {en: Year stated by a person, fr: Année indiquée par une personne}
attested_only: {en: Known only from the title, fr: Connu par le seul titre}
the_place: {en: the place, fr: le lieu}
the_year: {en: the year, fr: l’année}
passage: {en: Excerpt, fr: Extrait}
consulted: {en: "Sources consulted, and the queries", fr: Sources consultées et requêtes}
second_pass: {en: second pass, fr: contre-recherche}
tried: {en: What was tried, fr: Ce qui a été tenté}
provenance: {en: Provenance, fr: Provenance}

# The frontier
frontier_title: {en: The publication frontier, fr: La frontière de publication}
frontier_lead:
  en: >-
    What stands between the study and its missing values. These are facts about publication and
    access, and not about what a city has or knows. Cells that nobody has tried are not listed.
  fr: >-
    Ce qui sépare l’étude de ses valeurs manquantes. Ces faits portent sur la publication et
    l’accès, non sur ce qu’une ville possède ou sait. Les cellules jamais tentées n’y figurent pas.
absences: {en: Proven absences, fr: Absences établies}
absences_lead:
  en: >-
    The competent producers were searched, a second pass tried to prove the search wrong, and a
    named person attested the trail.
  fr: >-
    Les producteurs compétents ont été consultés, une contre-recherche a tenté d’infirmer le
    constat, et une personne nommée l’a attesté.
absence_fact:
  en: "No figure for {period} is published at the {tier} tier in the {count} sources consulted."
  fr: >-
    Aucun chiffre pour {period} n’est publié à l’échelon {tier} dans les {count} sources consultées.
attested: {en: Attested by, fr: Attesté par}
stands_until: {en: "It stands until {day}.", fr: "Le constat vaut jusqu’au {day}."}
absence_lapsed: {en: "stale, to be searched again", fr: "périmée, à rechercher de nouveau"}
barriers: {en: Barriers, fr: Obstacles}
barriers_lead:
  en: >-
    A source could not be read. The figure may well be published there: a barrier is never an
    absence.
  fr: >-
    Une source n’a pas pu être lue. Le chiffre y est peut-être publié : un obstacle n’est jamais une
    absence.
leads: {en: Leads, fr: Pistes}
leads_lead:
  en: "Something points to a figure, or to what would give one. None of it is a value yet."
  fr: >-
    Un indice mène à un chiffre, ou à ce qui permettrait d’en obtenir un. Rien de cela n’est encore
    une valeur.
annex: {en: Context annex, fr: Annexe de contexte}
annex_lead:
  en: "Figures for a wider area, such as the country. They are not the city’s, and fill no cell."
  fr: >-
    Chiffres d’un territoire plus vaste, tel le pays. Ce ne sont pas ceux de la ville, et ils ne
    remplissent aucune cellule.
in_cells: {en: cells concerned, fr: cellules concernées}
none_recorded: {en: None is recorded., fr: Rien n’est consigné.}

# Lots
journal_lead:
  en: >-
    Each lot is one piece of work and one commit. A gauge moves only through a lot, whose page names
    the cells.
  fr: >-
    Chaque lot est un travail et un commit. Une jauge ne bouge que par un lot, dont la page nomme
    les cellules.
work: {en: Work, fr: Travail}
diff: {en: Cells changed, fr: Cellules modifiées}
complete_after: {en: Complete after, fr: Complètes ensuite}
closed_after: {en: Closed after, fr: Closes ensuite}
outcome: {en: Outcome, fr: Issue}
outcome_isolated:
  en: "This lot was refused, and changed no cell."
  fr: "Ce lot a été refusé, et n’a modifié aucune cellule."
outcome_failed:
  en: "This lot could not finish, and changed no cell."
  fr: "Ce lot n’a pas pu aboutir, et n’a modifié aucune cellule."
outcome_held:
  en: "This lot was held for a decision, and changed no cell."
  fr: "Ce lot a été retenu dans l’attente d’une décision, et n’a modifié aucune cellule."
outcome_queued:
  en: "This lot was queued for a decision, and changed no cell."
  fr: "Ce lot a été soumis à décision, et n’a modifié aucune cellule."
outcome_empty:
  en: "This lot was left empty for lack of evidence, and changed no cell."
  fr: "Ce lot a été laissé vide faute de preuves, et n’a modifié aucune cellule."
agents: {en: Models, fr: Modèles}
served_unknown:
  en: as configured; the server did not name its model
  fr: selon la configuration ; le serveur n’a pas nommé son modèle
outcome_frozen: {en: This lot froze the study., fr: Ce lot a gelé l’étude.}
order: {en: Order, fr: Ordre}
order_facts:
  en: "class {kind}, campaign {campaign}, wave {wave}"
  fr: "classe {kind}, campagne {campaign}, vague {wave}"
decision: {en: Decision, fr: Décision}
premise: {en: Premise, fr: Prémisse}
warnings: {en: Warnings, fr: Avertissements}
acknowledged: {en: Acknowledged by, fr: Levés par}
review: {en: Review, fr: Relecture}
reservations: {en: Reservations, fr: Réserves}
validators: {en: Validators, fr: Validateurs}
check: {en: Check, fr: Contrôle}
examined: {en: Examined, fr: Éléments examinés}
result: {en: Result, fr: Résultat}
no_moves: {en: It changed no cell., fr: Il n’a modifié aucune cellule.}
files: {en: Files, fr: Fichiers}
files_note:
  en: Each with its SHA-256. The study keeps them in
  fr: Chacun avec son SHA-256. L’étude les conserve dans
packages: {en: Packages, fr: Bibliothèques}

# The appendix
methods_title: {en: Methods appendix, fr: Annexe méthodologique}
methods_lead:
  en: "This appendix is generated from the study’s record, so it describes what was really used."
  fr: >-
    Cette annexe est tirée des enregistrements de l’étude ; elle décrit donc ce qui a réellement
    servi.
states: {en: States and rates, fr: États et taux}
sources: {en: Sources, fr: Sources}
envelopes: {en: Envelopes, fr: Enveloppes}
notebooks: {en: Method notebooks, fr: Carnets de méthode}
charter: {en: Charter, fr: Charte}
definitions: {en: Definitions, fr: Définitions}
withdrawn: {en: withdrawn, fr: retirée}
credit: {en: "Credit:", fr: "Crédit :"}
licence: {en: "Licence:", fr: "Licence :"}
not_recorded: {en: not recorded, fr: non renseignée}
retrieved: {en: "retrieved {day}", fr: "consultée le {day}"}
outlines_credit: {en: "Outlines:", fr: "Contours :"}
envelopes_note:
  en: >-
    An envelope is the perimeter within which a city is measured. A provisional one qualifies every
    value that rests on it.
  fr: >-
    Une enveloppe est le périmètre dans lequel une ville est mesurée. Si elle est provisoire, toute
    valeur qui en dépend est qualifiée.
version: {en: Version, fr: Version}
replaced: {en: replaced, fr: remplacée}
kind: {en: Kind, fr: Nature}
origin: {en: Origin and SHA-256, fr: Origine et SHA-256}

# Audits
audits_lead:
  en: >-
    An audit measures whether a control works. Every run is kept, whatever it found, and its
    notebook shows the population, the procedure and the verdict.
  fr: >-
    Un audit mesure si un contrôle fonctionne. Chaque exécution est conservée, quel que soit son
    résultat, et son carnet montre la population, la procédure et le verdict.
audits_note:
  en: >-
    A result describes the study as it was on that date. An audit with nothing to examine is not
    applicable, and has not passed. An evaluation is confirmatory only if it kept a protocol that
    was committed beforehand.
  fr: >-
    Un résultat décrit l’étude telle qu’elle était à cette date. Un audit qui n’a rien à examiner
    est sans objet, et non réussi. Une évaluation n’est confirmatoire que si elle a suivi un
    protocole enregistré au préalable.
no_audits:
  en: No audit has been run. `terriscan audit all` runs them.
  fr: Aucun audit n’a été exécuté. `terriscan audit all` les lance.
audit_result: {en: Result of the audit, fr: Résultat de l’audit}
finding: {en: Finding, fr: Constat}
commit_audited: {en: Commit audited, fr: Commit audité}
run_withdrawn: {en: "Withdrawn:", fr: "Exécution retirée :"}
about_recalculation:
  en: Every value again from pinned bytes, and zonal values by another algorithm
  fr: Chaque valeur refaite depuis les fichiers figés, et les valeurs zonales par un autre algorithme
about_operations:
  en: Orders, lots, verdicts, decisions and cost, counted from the journal
  fr: Ordres, lots, verdicts, décisions et coût, comptés dans le journal
about_incidents:
  en: What went wrong, what caught it, and whether it came back
  fr: Les défauts, ce qui les a interceptés, et leur récurrence
about_drills:
  en: Known failures, staged to see which control stops each
  fr: Des défaillances connues, mises en scène pour voir quel contrôle les arrête
about_mutation:
  en: Seeded corruptions, each caught or not
  fr: Des corruptions tirées au sort, détectées ou non
about_ablation:
  en: What gets through with each control switched off
  fr: Ce qui passe quand chaque contrôle est désactivé
about_replay:
  en: Past lots reviewed blind by another model
  fr: Des lots passés, revus à l’aveugle par un autre modèle
about_absence:
  en: Every absence against today’s gate
  fr: Chaque absence face aux conditions d’aujourd’hui
about_persistence:
  en: Whether the sources are still at their addresses
  fr: La présence des sources à leurs adresses
about_sample:
  en: A blind sample of cells, checked by a person
  fr: Un échantillon de cellules, vérifié à l’aveugle par une personne
about_hunters:
  en: Hunter set-ups compared on labelled questions
  fr: Des configurations de recherche comparées sur des questions annotées
