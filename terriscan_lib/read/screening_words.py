"""The words by which a page is screened, in the six languages that are searched.

Patterns match text in the form that `words.plain` gives. SUBJECTS and OUTCOME are the positive
signs. The others can only discount a page or name its barrier, so a gap in them admits nothing.
"""

import re

from terriscan_lib.model.web import BarrierKind
from terriscan_lib.read.words import plain


def _either(*choices: str) -> re.Pattern[str]:
    """Each choice starts a word. Arabic ones may follow an article or a conjunction."""
    return re.compile(r"(?:\b|(?=[\u0621-\u064a]))(?:" + plain("|".join(choices)) + ")")


SUBJECTS = _either(
    r"publica|report|rapport|relatório|informe\b|yearbook|annuaire|anuário|bulletin|bolet[ií][mn]",
    r"statisti|estad?[ií]stic|estatístic|census|recense|censo\b|survey|enquête|inquérito|encuesta",
    r"popula[tç]|població|inhabitant|habitant|resident|household|ménages|hogares|agregados",
    r"budget|orçament|presupuest|revenue|recette|receita|ingreso|expenditure|dépense|despesa|gasto",
    r"tax|impôt|impost|impuesto|invest|inversi|financ|fiscal|econom|prices|prix|preço|precio",
    r"employ|emploi|empre[gs]|empleo|chômage|poverty|pauvreté|pobreza|agricult|industr|touris|turis",
    r"health|santé|sanitaire|saúde|salud\b|hospita|hôpita|school|école|scola|escola|escuela|educa",
    r"housing|logement|habitaç|vivienda|water|eau\b|água|electri|energ|waste|déchet|residuo",
    r"transport|road|route|estrada|carretera|urban|rural|municip|commun[ea]l?s?\b|council|conseil",
    r"conselho|concejo|district|distrit|provinc|région|região|indicator|indicateur|indicador",
    "تقرير|نشرة|إحصا|تعداد|مسح|سكان|نسمة|أسر|ميزانية|موازنة|إيرادات|نفقات|اقتصاد|بطالة|صحة|صحية",
    "مستشف|تعليم|مدارس|مياه|نقل|حضري|جماعة|بلدية|محافظة|إقليم|مجلس|مؤشر|مشروع|مشاريع|تنمية",
    r"báo cáo|thống kê|niên giám|điều tra|dân số|hộ gia đình|ngân sách|kinh tế|lao động|y tế",
    r"bệnh viện|giáo dục|nhà ở|giao thông|đô thị|thành phố|chỉ số|đầu tư",
)
"""What official publications are called, and what they are about."""

_FOUND = (
    r"(?:results?|résultats?|resultados?|matches|hits?|datasets?|jeux? de données"
    r"|conjuntos? de da[dt]os|kết quả|(?:ال)?نتائج|نتيجة"
    r"|(?:documents?|documentos?|records?|items?|articles?|publica\w+) (?:found|trouv|encontr)\w*)"
)
OUTCOME = _either(
    rf"(?!(?:19|20)\d\d\b)\d+ (?:search )?{_FOUND}\b",
    rf"{_FOUND}(?: \w+){{0,2}} ?[:(] ?(?!(?:19|20)\d\d\b)\d+\b(?![.,]\d)",
    rf"{_FOUND} \d+ ?(?:-|–|to|à) ?\d+",
    rf"(?:no|aucune?|pas de|nenhuma?|sem|ningún|ninguna|sin)(?: \w+){{0,2}} {_FOUND}\b",
    r"nothing (?:was )?(?:found for|match)|did not (?:match|return|yield) any",
    r"no \w+ (?:were |was )?(?:found|match)\w* (?:for|your|the search)",
    r"rien ne correspond|ne correspond à (?:aucun|(?:votre|vos) (?:recherche|termes|critères))",
    r"nada (?:corresponde|coincide)|no se (?:han )?encontr\w+ (?:resultados|coincidencias)",
    rf"não (?:foram encontrados|encontr\w+|retornou|há) {_FOUND}",
    rf"(?:لا توجد|لا يوجد|لم يتم العثور على|لم نجد)(?: \w+)? {_FOUND}",
    rf"không (?:tìm thấy|có)(?: \w+){{0,2}} {_FOUND}",
)
"""A search saying how much it found."""
RESULTS_FOR = _either(
    r"search results|results for|résultats? (?:de (?:la |votre )?recherche|pour)",
    r"resultados? (?:d[ae] (?:la )?(?:pesquisa|busca|búsqueda)|para)|نتائج البحث|kết quả tìm kiếm",
)

ABOUT_THE_VISIT = _either(
    r"(?:you|your|we|our|my|please|sorry|nos (?:équipes|services|excuses))\b",
    r"(?:je|vous|votre|vos|nous|notre|veuillez|merci|désolés?)\b",
    r"(?:você|usted|nuestr[oa]s?|noss[oa]s?|estamos)\b",
    r"(?:por favor|disculpe|desculpe|gracias|obrigado)\b",
    r"يرجى|الرجاء|نعتذر|عذرا|نأسف|شكرا|متصفح|الخادم|مؤقت|الموقع|الصفحة",
    r"vui lòng|xin lỗi|chúng tôi|quý (?:khách|vị)|trình duyệt|máy chủ|trang web",
    r"browser|navigateur|navegador|server|serveur|servidor|cookie|javascript|firewall|pare-feu",
    r"web ?site|site (?:web|internet|est|is|sera|will|está)|sitio|portal|portail|webmaster",
    r"(?:this|cette|esta) (?:page|página)|(?:ce|este) site|(?:this|ce|este) domai?ni?[eo]?\b",
    r"password|mot de passe|senha|contraseña|log ?in\b|sign in|identifiant|administrat(?:or|eur)",
    r"temporar(?:il|iam)|temporairement|temporalmente|momentan|ip\b|\w+ ?[?؟]$",
)
"""Words of a sentence that speaks to the visitor, or about the site."""
SMALL_PRINT = re.compile(
    plain("©|copyright|rights reserved|droits réservés|d[ie]re[ic]\\w+ reservados|الحقوق محفوظة")
)
TECHNICAL = _either(
    r"err(?:or|eur|o)|status|statut|cod(?:e|igo)\b|id\b|ip\b|ref(?:erenc\w+)?\b|incident|request",
    r"requête|ticket|time(?:stamp|out)?\b|retry|expire|version|port\b|http|ray\b|eta\b",
    r"t[eé]l(?:e[fp]\w+)?\b|phone|fax|b\.? ?p\b|p\.? ?o\.? box|postal|visit|copyright",
    r"هاتف|فاكس|خطأ|điện thoại|lượt truy cập|mã lỗi",
)
"""Labels of numbers that are not statistics."""

WALLS: list[tuple[BarrierKind, str, re.Pattern[str]]] = [
    (
        "not_found",
        "the page says that it was not found",
        _either(
            r"^(?:error |erreur |erro )?404(?:$| ?[-:|–.] | (?:not|page|error))|page not found",
            r"page (?:introuvable|non trouvée)|página (?:não|no) encontrada",
            "الصفحة غير موجودة|không tìm thấy trang",
        ),
    ),
    (
        "access_refused",
        "the page is a refusal or a test for robots",
        _either(
            r"^(?:\w+ )?40[13](?:$| ?[-:|–.] )|^(?:40[13] )?(?:forbidden|unauthori[sz]ed)\b",
            r"access (?:is )?denied|request (?:was )?(?:rejected|blocked)|have been blocked",
            r"too many requests|just a moment|checking your browser|you are (?:a )?human",
            r"accès (?:est )?(?:refusé|interdit|non autorisé)|acesso negado|acceso denegado",
            "تم رفض الوصول|الوصول مرفوض|truy cập bị từ chối",
        ),
    ),
    (
        "server_error",
        "the page says that the site is out of service",
        _either(
            r"(?:site|portail|portal|sitio|página|page|service|serveur)(?: \w+){0,3} "
            r"(?:en maintenance|en mantenimiento|em manutenção|(?:under|for) maintenance"
            r"|unavailable|indisponible|indisponível|no disponible)",
            r"^(?:under |en )?maintenance$|maintenance mode|internal server error|bad gateway",
            r"an error (?:has )?occurred|une erreur (?:est survenue|s.est produite)",
            r"ocorreu um erro|(?:ocurrió|se ha producido) un error|حدث خطأ",
            "الموقع (?:قيد|تحت) الصيانة|đang (?:được )?bảo trì",
        ),
    ),
    (
        "unreachable",
        "the domain is parked",
        _either(
            r"(?:domain|domaine|dominio)(?: \S+){0,3} (?:for sale|à vendre|[aà] venda|en venta)"
        ),
    ),
    (
        "paywall",
        "the page asks for a subscription",
        _either(
            r"subscribers only|subscribe to (?:read|continue)|réservée? aux abonnés",
            r"exclusivo para (?:assinantes|suscriptores)|للمشتركين فقط|đăng ký để đọc",
        ),
    ),
]
