"""The words that show what a page is, for `screening`.

Patterns match text in the form that `words.plain` gives. SUBJECTS and OUTCOME are the positive
signs. The others can only discount a page or name its barrier, so a gap in them admits nothing.
"""

import re

from terriscan_lib.model.fiches import BarrierKind
from terriscan_lib.read.words import plain


def _either(*choices: str) -> re.Pattern[str]:
    """A pattern for any of the choices at the start of a word, or after an Arabic prefix."""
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
    r"laporan|publikasi|sensus|survei|penduduk|rumah tangga|anggaran|pendapatan|belanja|pajak",
    r"ekonomi|kemiskinan|pengangguran|kesehatan|pendidikan|perumahan|kabupaten|kecamatan|provinsi",
)
"""What official publications are called, and what they are about."""

PUBLIC_BODIES = _either(
    r"institut|minist|office|agenc|direc[ct]?[tiç]|bureau|authority",
    r"commissariat|mairie|portail|portal",
    "وزارة|معهد|مندوبية|جهاز|tổng cục|badan pusat|kementerian|dinas",
)
"""Words for public bodies. A heading that has one only names the site."""

_RESULTS = (
    r"(?:results?|résultats?|resultados?|matches|hits?|coincidencias|datasets?|jeux? de données"
    r"|conjuntos? de da[dt]os|kết quả|hasil|(?:ال)?نتائج|نتيجة)"
)
_THINGS = r"(?:document|record|item|article|publica|entr[yi]|page|contenu|content|élément|post)\w*"
_FOUND = (
    rf"(?:(?:search |matching |relevant )?{_RESULTS}\b|{_THINGS} (?:were |was |ne |n.a été |foi )?"
    r"(?:found|match|trouv|correspond|encontr))"
)
_COUNT = r"(?<![\w.,-])(?!(?:19|20)\d\d\b)\d+"
OUTCOME = _either(
    rf"{_COUNT} {_FOUND}",
    rf"{_FOUND}(?: \w+){{0,2}} ?[:(] ?{_COUNT}\b(?![.,]\d)",
    rf"{_FOUND} \d+ ?(?:-|–|to|à) ?\d+",
    rf"(?:no|zero|aucune?|pas de|nenhuma?|sem|ningún|ninguna|sin) {_FOUND}",
    r"nothing (?:was )?(?:found|match)|did(?: not|n.t) (?:match|return|yield) any",
    rf"(?:not|n.t) find any {_RESULTS}|rien (?:ne correspond|n.a été trouvé)",
    r"ne correspond à (?:aucun|(?:votre|vos) (?:recherche|termes|critères))",
    r"nada (?:foi )?(?:correspond|coincide|encontrado)",
    rf"(?:não|no) (?:se |foram |han? )*(?:encontr|retorn|devol|produ|obt|há|hay)\w* {_RESULTS}",
    rf"(?:لا توجد|لا يوجد|لم يتم العثور على|لم نجد)(?: \w+)? {_RESULTS}",
    rf"tidak (?:ada|ditemukan|menemukan) {_RESULTS}|(?:hasil|pencarian) tidak ditemukan",
    rf"không (?:tìm thấy|có)(?: \w+){{0,2}} {_RESULTS}",
)
"""A search saying how much it found."""
RESULTS_FOR = _either(
    r"search results|results for|résultats? (?:de (?:la |votre )?recherche|pour)",
    r"resultados? (?:d[ae] (?:la )?(?:pesquisa|busca|búsqueda)|para)|نتائج البحث|kết quả tìm kiếm",
    r"hasil pencarian",
)

_OBSTACLES = (
    r"browser|navigateur|navegador|server|serveur|servidor|javascript|firewall|pare-feu|ip\b",
    r"password|mot de passe|senha|contraseña|log ?in\b|sign in|connectez|identifiez|identifiant",
    r"temporar(?:il|iam)|temporairement|temporalmente|momentan|hors service|out of service",
    r"متصفح|الخادم|مؤقت|تسجيل الدخول|trình duyệt|máy chủ|đăng nhập|tạm thời",
    r"peramban|peladen|kata sandi|sementara waktu",
)
OBSTACLE = _either(*_OBSTACLES)
ABOUT_THE_VISIT = _either(
    *_OBSTACLES,
    r"(?:you|your|we|our|my|please|sorry|users?|nos (?:équipes|services|excuses))\b|\w+ ?[?؟]$",
    r"(?:je|vous|votre|vos|nous|notre|veuillez|merci|désolés?|utilisateurs?)\b",
    r"(?:você|usted|nuestr[oa]s?|noss[oa]s?|estamos|usuários?|utilizador(?:es)?)\b",
    r"(?:por favor|disculpe|desculpe|gracias|obrigado)\b",
    r"يرجى|الرجاء|نعتذر|عذرا|نأسف|شكرا|الموقع|الصفحة|منصة|مستخدمين",
    r"vui lòng|xin lỗi|chúng tôi|quý (?:khách|vị)|trang web",
    r"(?:anda|kami|mohon|maaf|silakan|terima kasih|situs|halaman ini)\b",
    r"web ?site|site (?:web|internet|est|is|sera|will|está)|sitio|portal|portail|webmaster",
    r"(?:this|cette|esta) (?:page|página)|(?:ce|este) site|(?:this|ce|este) domai?ni?[eo]?\b",
    r"cookie|administrat(?:or|eur)|plate-?forme|platform|plataforma",
)
"""Words of a sentence that speaks to the visitor, or about the site."""
SMALL_PRINT = re.compile(
    plain("©|copyright|rights reserved|droits réservés|d[ie]re[ic]\\w+ reservados|الحقوق محفوظة")
)
TECHNICAL = _either(
    r"err(?:or|eur|o)|status|statut|cod(?:e|igo)\b|id\b|ip\b|ref(?:erenc\w+)?\b|incident|request",
    r"requête|ticket|time(?:stamp|out)?\b|retry|expire|version|http|ray\b|eta\b",
    r"t[eé]l(?:e[fp]\w+)?\b|phone|fax|b\.? ?p\b|p\.? ?o\.? box|postal|copyright",
    r"هاتف|فاكس|خطأ|điện thoại|lượt truy cập|mã lỗi",
)
"""Labels of numbers that are not statistics."""

BARRIERS: list[tuple[BarrierKind, str, re.Pattern[str]]] = [
    (
        "not_found",
        "the page says that it was not found",
        _either(
            r"err\w+ 404\b|^404[^\w]+(?:not|page|err)|page not found",
            r"page (?:introuvable|non trouvée)|página (?:não|no) encontrada",
            "الصفحة غير موجودة|không tìm thấy trang|halaman tidak ditemukan",
        ),
    ),
    (
        "access_refused",
        "the page is a refusal or a test for robots",
        _either(
            r"err\w+ 40[13]\b|^(?:40[13][^\w]+)?(?:forbidden|unauthori[sz]ed)[^\w]*$",
            r"access (?:is )?denied|request (?:was )?(?:rejected|blocked)|have been blocked",
            r"too many requests|just a moment|checking your browser|you are (?:a )?human",
            r"accès (?:est )?(?:refusé|interdit|non autorisé)|acesso negado|acceso denegado",
            "تم رفض الوصول|الوصول مرفوض|truy cập bị từ chối|akses ditolak",
        ),
    ),
    (
        "server_error",
        "the page says that the site is out of service",
        _either(
            r"(?:site|portail|portal|sitio|página|page|service|serveur)(?: \w+){0,3} "
            r"(?:en maintenance|en mantenimiento|em manutenção|(?:under|for) maintenance"
            r"|unavailable|indisponible|indisponível|no disponible)",
            r"maintenance mode|internal server error|bad gateway",
            r"an error (?:has )?occurred|une erreur (?:est survenue|s.est produite)",
            r"ocorreu um erro|(?:ocurrió|se ha producido) un error|حدث خطأ",
            "الموقع (?:قيد|تحت) الصيانة|đang (?:được )?bảo trì",
            r"(?:situs|halaman|layanan)(?: \w+){0,3} dalam (?:pemeliharaan|perbaikan)",
            r"terjadi kesalahan",
        ),
    ),
    (
        "unreachable",
        "the domain is parked",
        _either(
            r"(?:domain|domaine|dominio)(?: [^ ]+){0,3} (?:for sale|à vendre|[aà] venda|en venta)"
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
"""Each kind of barrier, the reason to give for it, and the phrases that announce it."""
