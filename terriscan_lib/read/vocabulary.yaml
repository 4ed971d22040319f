# Word lists that several indicators share, by name. An entry of data/registry uses them under
# `tables`. Accents, case, plurals and Arabic articles do not matter.

# The next four are whole labels, which take their sense from the header above them.
total:
  en: total, all, grand total, overall, all types, all sources, both sexes, all ages, tot
  fr: total, ensemble, total général, tous, toutes catégories, deux sexes, tous âges
  es: total, total general, todos, ambos sexos, todas las edades
  pt: total, total geral, todos, ambos os sexos, HM, todas as idades
  ar: المجموع, الإجمالي, الجملة, إجمالي, جملة, المجموع العام, الإجمالي العام, كلا الجنسين
  vi: tổng số, tổng cộng, tổng, chung, toàn bộ
  id: jumlah, total, jumlah total, semua, laki-laki dan perempuan, laki-laki + perempuan

having:
  en: yes, with, have, has, having, available, own, owns, with access, have access
  fr: oui, avec, dispose, disposent, possède, possèdent, équipés
  es: sí, con, tiene, tienen, sí tiene, dispone, disponen, sí dispone, cuenta con
  pt: sim, com, tem, tinham, possui, possuem, possuíam, existe
  ar: نعم, يوجد, لديها, متوفر, تمتلك, متصل, متصلة
  vi: có, có sử dụng, có sở hữu
  id: ya, ada, memiliki, punya, mempunyai

lacking:
  en: no, without, none, do not have, does not have, not available, no access
  fr: non, sans, aucun, ne dispose pas, ne possède pas, non équipés
  es: no, sin, no tiene, no tienen, no dispone, no disponen, ninguno, no cuenta con
  pt: não, sem, não tem, não tinham, não possui, não possuíam, nenhum
  ar: لا, لا يوجد, ليس لديها, غير متوفر, لا تمتلك, غير متصل, غير متصلة, بدون
  vi: không, không có, không sử dụng
  id: tidak, tidak ada, tidak memiliki, tidak punya

remainder:
  en: other, others, other specify, not stated, unspecified, not specified, unknown, not reported,
    don't know, missing
  fr: autre, autres, non déclaré, non précisé, indéterminé, ND, ne sait pas
  es: otro, otra, otros, otra forma, no especificado, sin información, ignorado, no informa,
    no sabe, sin especificar
  pt: outro, outra, outros, outra forma, desconhecido, desconhecida, sem declaração, não declarado,
    ignorado, não sabe
  ar: أخرى, آخر, غير مبين, غير محدد, غير مصرح به, لا يعرف
  vi: khác, không xác định, KXĐ, không biết
  id: lainnya, lain-lain, tidak tahu, tidak terjawab, tidak ditanyakan

# People and households
people:
  en: population, total population, persons, total persons, people, inhabitants, residents,
    usual residents, pop, pop total, tot pop, TOT_P
  fr: population, population totale, population résidente, population légale, population municipale,
    habitants, effectif de la population
  es: población, población total, total de personas, número de personas, personas, habitantes,
    población censada, POBTOT, POB
  pt: população, população total, população residente, pessoas, pessoas residentes, habitantes,
    população recenseada
  ar: السكان, عدد السكان, جملة السكان, إجمالي السكان, مجموع السكان, السكان القانونيون, عدد الأفراد,
    نسمة
  vi: dân số, tổng dân số, tổng số dân, số dân, nhân khẩu, số người
  id: penduduk, jumlah penduduk, total penduduk, populasi, jiwa

males:
  en: male, males, men, male population, pop male, TOT_M
  fr: masculin, hommes, sexe masculin, population masculine
  es: hombre, hombres, varones, masculino, población masculina, POBMAS
  pt: homem, homens, masculino, sexo masculino, população masculina
  ar: ذكور, ذكر, رجال
  vi: nam, nam giới, dân số nam
  id: laki-laki, pria, penduduk laki-laki, lelaki

females:
  en: female, females, women, female population, pop female, TOT_F
  fr: féminin, femmes, sexe féminin, population féminine
  es: mujer, mujeres, femenino, población femenina, POBFEM
  pt: mulher, mulheres, feminino, sexo feminino, população feminina
  ar: إناث, أنثى, نساء
  vi: nữ, nữ giới, phụ nữ, dân số nữ
  id: perempuan, wanita, penduduk perempuan

urban:
  en: urban, urban population, urban area, pop urban
  fr: urbain, urbaine, milieu urbain, population urbaine
  es: urbana, urbano, área urbana, zona urbana, población urbana, cabecera, cabecera municipal
  pt: urbana, urbano, área urbana, meio urbano, população urbana
  ar: حضر, حضري, الوسط الحضري, سكان الحضر, وسط بلدي
  vi: thành thị, dân số thành thị, khu vực thành thị, dân số đô thị
  id: perkotaan, daerah perkotaan, penduduk perkotaan

age:
  en: age, aged, age group, age groups, years, broad age group, age structure
  fr: âge, groupe d'âges, tranche d'âge, ans, structure par âge
  es: edad, grupo de edad, grupos quinquenales, grupo etario, años
  pt: idade, grupo de idade, grupo etário, faixa etária, anos
  ar: السن, العمر, فئات السن, الفئات العمرية, فئة عمرية, سنة
  vi: tuổi, nhóm tuổi, độ tuổi
  id: umur, usia, kelompok umur, golongan umur

households:
  en: households, total households, number of households, no of households, all households,
    private households, regular households, conventional households, general households, hh, hhs,
    No_HH
  fr: ménages, nombre de ménages, total des ménages, ensemble des ménages, ménages ordinaires,
    effectif des ménages, nb ménages
  es: hogares, total de hogares, número de hogares, hogares censales, hogares particulares,
    hogares censados, TOTHOG
  pt: agregados familiares, total de agregados familiares, número de agregados, agregados,
    agregados domésticos, domicílios particulares ocupados,
    domicílios particulares permanentes ocupados, domicílios
  ar: الأسر, عدد الأسر, جملة الأسر, إجمالي الأسر, مجموع الأسر, الأسر المعيشية
  vi: số hộ, tổng số hộ, hộ gia đình, hộ dân cư, số hộ dân
  id: rumah tangga, jumlah rumah tangga, banyaknya rumah tangga, ruta

# Many censuses count services by occupied dwelling, and not by household.
homes:
  en: occupied dwellings, occupied housing units, occupied dwelling units, housing units,
    total dwellings
  fr: logements occupés, logements habités, résidences principales, total des logements
  es: viviendas particulares habitadas, viviendas particulares ocupadas, viviendas ocupadas,
    viviendas con personas presentes, viviendas con ocupantes presentes, total de viviendas,
    TVIVPARHAB, VIVPARH_CV
  pt: domicílios particulares permanentes, alojamentos ocupados, habitações ocupadas,
    total de habitações, total de alojamentos
  ar: المساكن المشغولة, المساكن المأهولة, المساكن المسكونة, جملة المساكن
  vi: số hộ có nhà ở, nhà có người ở, tổng số nhà ở
  id: rumah dihuni, bangunan tempat tinggal dihuni, jumlah rumah

household_heads:
  en: head of household, household head, household heads, headed households, female headed,
    male headed
  fr: chef de ménage, chefs de ménage, ménages dirigés
  es: jefe de hogar, jefa de hogar, jefes de hogar, jefatura, representante del hogar
  pt: chefe do agregado, chefes de agregados, responsável pelo domicílio, chefiados
  ar: رب الأسرة, أرباب الأسر, رئيس الأسرة, ترأسها
  vi: chủ hộ
  id: kepala rumah tangga, KRT

assets:
  en: assets, household assets, household goods, durable goods, possessions, ownership, ICT devices,
    amenities
  fr: équipements, biens d'équipement, biens durables, possession, éléments de confort
  es: bienes, equipamiento, disponibilidad de bienes, bienes del hogar, TIC
  pt: bens duráveis, posse de bens, bens de conforto, equipamentos
  ar: السلع المعمرة, الأجهزة, التجهيزات المنزلية, ممتلكات الأسرة
  vi: đồ dùng lâu bền, tiện nghi sinh hoạt, thiết bị sinh hoạt, tài sản của hộ
  id: kepemilikan aset, kepemilikan barang, aset rumah tangga

projected:
  en: projection, projected, forecast, population estimate, estimated population, mid-year
  fr: projection, projetée, population estimée, estimation de la population
  es: proyección, proyectada, población estimada, estimación de población, retroproyección
  pt: projecção, projeção, projectada, projetada, população estimada, estimativa da população
  ar: إسقاطات, توقعات, تقديرات السكان, تقدير عدد السكان, التقديري, منتصف العام
  vi: dự báo, dân số trung bình, ước tính
  id: proyeksi, perkiraan, estimasi, pertengahan tahun

# Sanitation
toilets:
  en: toilet, toilet facility, latrine, sanitation, human waste disposal, excreta disposal,
    sewage disposal, sewerage
  fr: toilettes, lieu d'aisance, lieux d'aisances, latrines, assainissement,
    évacuation des eaux usées, WC
  es: servicio higiénico, servicio sanitario, excusado, inodoro, drenaje, desagüe, alcantarillado,
    saneamiento, eliminación de excretas, baño
  pt: esgotamento sanitário, saneamento, retrete, latrina, sanitário, banheiro, casa de banho,
    instalação sanitária, evacuação de águas residuais
  ar: الصرف الصحي, مرحاض, دورة المياه, التطهير, تصريف المياه المستعملة, المياه العادمة
  vi: hố xí, nhà vệ sinh, nhà tiêu, thoát nước thải
  id: fasilitas buang air besar, fasilitas tempat buang air besar, jamban, kloset, sanitasi,
    pembuangan akhir tinja

sewer:
  en: sewer, main sewer, public sewer, piped sewer system, flush to piped sewer system,
    flush to sewer, connected to sewerage, flush toilet connected to a public sewerage system,
    sewerage system, public sewerage, sewerage network, sewer network, sewered, sewer line,
    piped sewer
  fr: égout, tout-à-l'égout, réseau public, réseau d'égout, réseau public d'assainissement,
    chasse d'eau reliée à l'égout, chasse branchée à l'égout
  es: red pública, alcantarillado, red de alcantarillado, conectado a red pública de alcantarillado,
    red pública de desagüe dentro de la vivienda, red pública de desagüe fuera de la vivienda,
    cloaca
  pt: rede geral, rede pública, rede de esgoto, rede pública de esgoto,
    rede geral de esgoto ou pluvial, fossa ligada à rede,
    fossa séptica ou fossa filtro ligada à rede, sistema de esgotos
  ar: شبكة عامة, الشبكة العمومية, شبكة الصرف الصحي, شبكة المجاري, شبكة التطهير
  vi: cống thoát nước, hệ thống thoát nước chung, xả vào hệ thống cống
  id: IPAL, SPAL, saluran pembuangan air limbah, sistem perpipaan air limbah

unsewered_toilets:
  en: septic tank, flush to septic tank, flush to pit, flush to open drain, pit latrine, pit toilet,
    VIP, KVIP, ventilated improved pit, covered pit, uncovered pit, open pit, cesspool, bucket, pan,
    chemical toilet, composting toilet, ecological toilet, bio-septic tank, hanging latrine,
    public toilet, public latrine, shared toilet, open drain, not connected to sewer
  fr: fosse septique, fosse étanche, puits perdu, latrines, latrine améliorée,
    latrine traditionnelle, latrine ventilée, chasse d'eau avec fosse, édicule public,
    toilettes publiques, seau, caniveau
  es: pozo séptico, fosa séptica, tanque séptico, cámara séptica, biodigestor, pozo ciego,
    pozo negro, letrina, hoyo, descarga directa, río acequia canal, barranca o grieta,
    inodoro sin conexión, bajamar
  pt: fossa séptica, fossa rudimentar, fossa não ligada à rede,
    fossa séptica ou fossa filtro não ligada à rede, latrina, latrina melhorada,
    latrina tradicional, latrina não melhorada, vala, rio lago ou mar
  ar: حفرة امتصاصية, حفرة صحية, بيارة, ترنش, خزان تحليل, شبكة أهلية, شبكة خاصة, بئر مفقودة,
    مرحاض عمومي
  vi: tự hoại, bán tự hoại, thấm dội nước, hố xí hai ngăn, hố xí thô sơ, hố xí khác, cầu cá
  id: tangki septik, lubang tanah, kolam sawah sungai, cemplung, cubluk, plengsengan, MCK umum,
    MCK komunal, bersama

no_toilet:
  en: no toilet, no toilet facility, no facility, no latrine, without toilet, none, open defecation,
    bush, open bush, bush beach field, no latrine within premises open
  fr: pas de toilettes, sans toilettes, pas de latrine, aucune toilette, dans la nature, brousse,
    défécation à l'air libre
  es: no tiene, no tiene servicio sanitario, sin servicio higiénico, sin sanitario,
    no dispone de excusado, sin baño, campo abierto, al aire libre, sin drenaje ni excusado,
    sin drenaje ni sanitario, sin excusado
  pt: sem retrete, sem latrina, sem sanitário, não tinham banheiro nem sanitário,
    sem instalação sanitária, não tem, mato, ao ar livre, céu aberto
  ar: لا يوجد مرحاض, بدون مرحاض, لا توجد دورة مياه, في العراء, الخلاء
  vi: không có hố xí, không có nhà vệ sinh, không có nhà tiêu, phóng uế bừa bãi
  id: tidak ada fasilitas, tidak ada jamban, tidak memiliki fasilitas, tidak menggunakan,
    buang air besar sembarangan

# Work
employed:
  en: employed, employed persons, employed population, total employed, total employment,
    total workers, working, in employment, TOT_WORK_P
  fr: actifs occupés, population active occupée, occupés, en emploi, emploi total
  es: ocupados, ocupada, población ocupada, PEA ocupada, total de ocupados, POCUPADA
  pt: ocupados, ocupadas, pessoas ocupadas, população ocupada, população empregada, empregados
  ar: المشتغلون, المشتغلين, العاملون, النشيطون المشتغلون, جملة المشتغلين
  vi: có việc làm, lao động có việc làm, đang làm việc, lao động đang làm việc
  id: bekerja, penduduk bekerja, penduduk yang bekerja

unemployed:
  en: unemployed, unemployed persons, seeking work, looking for work, first time job seekers,
    worked before and seeking work
  fr: chômeurs, au chômage, chômeurs ayant déjà travaillé, en quête du premier emploi,
    actifs inoccupés
  es: desocupados, desocupada, desempleados, población desocupada, PEA desocupada, cesantes,
    buscó trabajo, busca trabajo por primera vez, PDESOCUP
  pt: desempregados, desocupados, desocupadas, população desempregada, procurava emprego,
    procura do primeiro emprego, procura de novo emprego
  ar: المتعطلون, المتعطلين, العاطلون, العاطلين, متعطل سبق له العمل, متعطل لم يسبق له العمل
  vi: người thất nghiệp, số người thất nghiệp, thất nghiệp
  id: pengangguran, pengangguran terbuka, penganggur, mencari pekerjaan

labour_force:
  en: labour force, labor force, in the labour force, economically active,
    economically active population, active population, lf
  fr: population active, actifs, main-d'œuvre, force de travail
  es: población económicamente activa, PEA, fuerza de trabajo, fuerza laboral, activos
  pt: população economicamente activa, população economicamente ativa, PEA, força de trabalho,
    população activa
  ar: قوة العمل, القوى العاملة, السكان النشيطون, النشطون اقتصاديا, داخل قوة العمل
  vi: lực lượng lao động, dân số hoạt động kinh tế, LLLĐ
  id: angkatan kerja, jumlah angkatan kerja

inactive:
  en: outside the labour force, outside labour force, not in the labour force, not in labor force,
    economically inactive, not economically active, inactive, discouraged work-seekers, lf_outside
  fr: inactifs, population inactive, hors main-d'œuvre
  es: población económicamente inactiva, población no económicamente activa, inactivos,
    fuera de la fuerza de trabajo, no PEA, PEI, PNEA, PE_INAC
  pt: inactivos, inativos, fora da força de trabalho, não economicamente activa,
    não economicamente ativa, PNEA
  ar: خارج قوة العمل, غير النشيطين, غير النشطين اقتصاديا
  vi: không hoạt động kinh tế, ngoài lực lượng lao động
  id: bukan angkatan kerja

part_year:
  en: quarter, quarterly, first half, half year, mid-year, Q1, Q2, Q3
  fr: trimestre, trimestriel, premier semestre
  es: trimestre, trimestral, primer semestre
  pt: trimestre, trimestral, primeiro semestre
  ar: الربع الأول, الربع الثاني, الربع الثالث, ربع سنوي, النصف الأول
  vi: quý I, quý II, quý III, 6 tháng, 9 tháng
  id: triwulan, kuartal, semester I

establishments:
  en: establishments, number of establishments, business establishments, economic units,
    local units, active businesses
  fr: établissements, nombre d'établissements, établissements économiques, unités économiques
  es: establecimientos, unidades económicas, número de establecimientos,
    establecimientos económicos, locales comerciales
  pt: estabelecimentos, unidades locais, número de unidades locais, número de estabelecimentos
  ar: المنشآت, عدد المنشآت, المنشآت العاملة, المؤسسات الاقتصادية
  vi: số cơ sở, cơ sở kinh tế, cơ sở sản xuất kinh doanh, số đơn vị kinh tế
  id: jumlah usaha, usaha perusahaan, unit usaha, banyaknya usaha

other_establishments:
  en: schools, educational, health, hospitals, hotels, accommodation, prisons, farms, closed
  fr: scolaires, enseignement, santé, sanitaires, hébergement, pénitentiaires,
    exploitations agricoles, fermés
  es: educativos, escolares, salud, hospedaje, alojamiento, penitenciarios, agropecuarios, cerrados
  pt: ensino, escolares, saúde, hoteleiros, alojamento, prisionais, agropecuários, encerrados
  ar: التعليمية, الصحية, الفندقية, الزراعية, المغلقة
  vi: giáo dục, y tế, lưu trú, trang trại, ngừng hoạt động
  id: sekolah, kesehatan, akomodasi, usaha pertanian, tutup

earnings:
  en: average monthly earnings, mean monthly earnings, average monthly wage, mean monthly wage,
    average monthly salary, average wage
  fr: salaire mensuel moyen, salaire moyen, rémunération mensuelle moyenne
  es: salario promedio mensual, salario medio, remuneración promedio,
    ingreso promedio de los asalariados
  pt: salário médio mensal, remuneração média, rendimento médio dos empregados
  ar: متوسط الأجر الشهري, متوسط الأجور, متوسط الراتب الشهري
  vi: thu nhập bình quân tháng của lao động làm công, tiền lương bình quân tháng
  id: rata-rata upah, rata-rata upah/gaji bersih sebulan, rata-rata gaji

gdp_per_person:
  en: GDP per capita, per capita GDP, GRDP per capita, gross domestic product per capita,
    gross county product per capita, GVA per capita
  fr: PIB par habitant, PIB par tête, produit intérieur brut par habitant
  es: PIB per cápita, PIB por habitante, valor agregado bruto per cápita, VAB per cápita
  pt: PIB per capita, produto interno bruto per capita, PIB por habitante
  ar: نصيب الفرد من الناتج المحلي, الناتج الداخلي الإجمالي للفرد
  vi: GRDP bình quân đầu người, GDP bình quân đầu người, tổng sản phẩm bình quân đầu người
  id: PDRB per kapita, PDB per kapita, produk domestik regional bruto per kapita

exports:
  en: exports, export value, merchandise exports, exports FOB
  fr: exportations, valeur des exportations
  es: exportaciones, valor de las exportaciones, exportaciones FOB
  pt: exportações, valor das exportações, valor FOB exportado
  ar: الصادرات, قيمة الصادرات
  vi: kim ngạch xuất khẩu, trị giá xuất khẩu
  id: ekspor, nilai ekspor

# Municipal accounts
actual:
  en: actual, actuals, outturn, outcome, audited outcome, audited, actual receipts, collected,
    received, realised, realized, executed, spent
  fr: réalisé, réalisations, recouvré, recouvrements, exécuté, mandaté, ordonnancé, encaissé,
    compte administratif
  es: ejecutado, ejecución, devengado, recaudado, recaudación, recaudo, percibido, ejercido, pagado,
    obligaciones
  pt: realizado, realizadas, executado, execução, arrecadado, arrecadada, cobrado, cobrada,
    liquidadas, pagas, empenhadas
  ar: الفعلي, الفعلية, المنجز, المنجزات, المحصل, المحققة, المقبوضة, الحساب الختامي
  vi: quyết toán, thực hiện, thực thu, thực chi
  id: realisasi, terealisasi

budgeted:
  en: budget, budgeted, original budget, approved budget, adopted budget, initial budget, approved,
    appropriation, estimates, budget estimates
  fr: budget, budget primitif, prévisions, prévu, crédits ouverts, crédits votés, budgétisé,
    budget initial
  es: presupuesto, presupuestado, presupuesto inicial, asignación inicial, aprobado,
    presupuesto institucional de apertura, PIA, apropiación inicial, programado
  pt: orçamento, orçado, orçamentado, dotação inicial, previsão inicial, previsto,
    orçamento aprovado, planificado
  ar: الميزانية, الموازنة, المعتمد, الاعتمادات, الربط الأصلي, التقديرات, المقدر
  vi: dự toán, dự toán đầu năm, dự toán giao, kế hoạch
  id: anggaran, anggaran murni, APBD murni, pagu, target

revised:
  en: revised, revised budget, adjusted budget, adjustments budget, supplementary budget,
    final budget
  fr: budget révisé, budget rectificatif, budget supplémentaire, prévisions définitives,
    crédits définitifs
  es: codificado, modificado, presupuesto modificado, presupuesto codificado, presupuesto vigente,
    presupuesto definitivo, presupuesto institucional modificado, PIM
  pt: dotação atualizada, previsão atualizada, dotação final, orçamento rectificativo,
    orçamento revisto, orçamento corrigido
  ar: الربط المعدل, الموازنة المعدلة, الميزانية المعدلة, الاعتمادات النهائية
  vi: dự toán điều chỉnh, dự toán bổ sung
  id: anggaran perubahan, APBD perubahan, setelah perubahan

forecast:
  en: projection, projections, projected, forecast, indicative, ceiling, medium term
  fr: projections, prévisionnel, plafond, pluriannuel
  es: proyección, proyectado, techo, plurianual
  pt: projecção, projeção, limite, plurianual
  ar: المتوقع, توقعات, سقف
  vi: dự kiến, ước thực hiện
  id: proyeksi, prakiraan, plafon

revenue:
  en: total revenue, total revenues, total receipts, total income, all revenue sources,
    revenue total
  fr: recettes totales, total des recettes, total général des recettes, recettes globales,
    total des produits
  es: ingresos totales, total de ingresos, total ingresos, total de recursos, ingresos municipales
  pt: receita total, total das receitas, total de receitas, receitas orçamentárias,
    receitas exceto intraorçamentárias
  ar: إجمالي الإيرادات, مجموع المداخيل, جملة الإيرادات, جملة الموارد, مجموع الموارد
  vi: tổng thu ngân sách địa phương, tổng thu ngân sách huyện, tổng nguồn thu, tổng thu ngân sách,
    tổng số thu, tổng thu
  id: total pendapatan, jumlah pendapatan, pendapatan daerah, total pendapatan daerah

receipts:
  en: revenue, receipts, income, revenue performance
  fr: recettes, ressources, produits
  es: ingresos, recursos, recaudación
  pt: receitas, arrecadação
  ar: الإيرادات, المداخيل, الموارد
  vi: thu ngân sách, nguồn thu, số thu
  id: pendapatan, penerimaan

financing:
  en: loans, borrowing, loan proceeds, opening balance, balance brought forward,
    beginning cash balance
  fr: emprunts, produits des emprunts, excédent reporté, résultat reporté, report à nouveau
  es: ingresos de financiamiento, financiamiento público, endeudamiento, empréstitos,
    recursos del crédito, saldo inicial de caja, saldo de balance, saldos disponibles,
    disponibilidad inicial
  pt: operações de crédito, empréstimos, passivos financeiros, saldo do exercício anterior,
    saldo da gerência anterior, saldo transitado
  ar: القروض, الاقتراض, حصيلة القروض, فائض السنة السابقة, الرصيد المرحل
  vi: thu vay, thu chuyển nguồn, thu kết dư
  id: penerimaan pembiayaan, pinjaman daerah, SiLPA, sisa lebih perhitungan anggaran

transfers:
  en: transfers, grants, intergovernmental transfers, transfers and subsidies, equitable share,
    DACF, DDF, DACF-RFG, GoG, compensation transfer, donor, internal revenue allotment, IRA,
    national tax allotment, external sources, assigned revenue
  fr: transferts, dotations, subventions, fonds de dotation, fonds de concours, part de la TVA,
    impôts partagés
  es: transferencias, participaciones, aportaciones, coparticipación,
    sistema general de participaciones, SGP, regalías, FONCOMUN, canon, fondo común municipal,
    donaciones
  pt: transferências, transferências correntes, transferências de capital,
    fundo de compensação autárquica, FCA, fundo de investimento de iniciativa autárquica, FPM,
    fundo de financiamento municipal, donativos
  ar: التحويلات, المنح, الإعانات, حصة الضريبة على القيمة المضافة, المناب من المال المشترك
  vi: thu bổ sung từ ngân sách cấp trên, bổ sung cân đối, bổ sung có mục tiêu, thu phân chia,
    viện trợ
  id: pendapatan transfer, dana perimbangan, dana alokasi umum, DAU, dana alokasi khusus, DAK,
    dana bagi hasil, DBH, hibah, lain-lain pendapatan daerah yang sah

expenditure:
  en: total expenditure, total expenditures, total spending, total payments, expenditure total
  fr: dépenses totales, total des dépenses, total général des dépenses, dépenses globales
  es: gasto total, gastos totales, total de gastos, total de egresos, egresos totales
  pt: despesa total, total das despesas, total de despesas, total geral da despesa,
    despesas exceto intraorçamentárias
  ar: إجمالي النفقات, إجمالي المصروفات, مجموع النفقات, مجموع المصاريف, جملة الاستخدامات
  vi: tổng chi ngân sách địa phương, tổng chi ngân sách, tổng số chi, tổng chi
  id: total belanja, jumlah belanja, belanja daerah, total belanja daerah

spending:
  en: expenditure, spending, expenses, payments, expenditure performance
  fr: dépenses, charges
  es: gastos, egresos
  pt: despesas, gastos
  ar: النفقات, المصروفات, المصاريف, الاستخدامات
  vi: chi ngân sách, số chi, nhiệm vụ chi
  id: belanja, pengeluaran

whole_budget:
  en: total budget, annual budget, municipal budget, composite budget, budget total
  fr: budget total, budget communal, budget de la commune, montant du budget
  es: presupuesto total, presupuesto municipal, presupuesto de egresos, presupuesto de gastos
  pt: orçamento total, orçamento municipal, orçamento global, despesa fixada
  ar: إجمالي الموازنة, مجموع الميزانية, ميزانية الجماعة, ميزانية البلدية
  vi: tổng dự toán chi, dự toán chi ngân sách
  id: total APBD, total anggaran, anggaran belanja daerah

operating_spending:
  en: operating expenditure, total operating expenditure, recurrent expenditure,
    current expenditure, current operating expenditures, revenue expenditure, opex
  fr: dépenses de fonctionnement, dépenses réelles de fonctionnement, dépenses courantes,
    dépenses ordinaires
  es: gastos corrientes, gasto corriente, gastos de funcionamiento, egresos corrientes,
    gastos de operación
  pt: despesas correntes, despesa corrente, despesas de funcionamento
  ar: نفقات التسيير, النفقات الجارية, المصروفات الجارية, نفقات التصرف, النفقات التشغيلية
  vi: chi thường xuyên
  id: belanja operasi, belanja operasional, belanja rutin

payroll:
  en: compensation of employees, compensation, employee related costs, employee costs,
    personnel emoluments, personal services, personnel costs, staff costs, wages and salaries,
    wage bill, payroll
  fr: dépenses de personnel, charges de personnel, frais de personnel, masse salariale,
    traitements et salaires
  es: gastos en personal, gastos de personal, servicios personales,
    personal y obligaciones sociales, remuneraciones, sueldos y salarios
  pt: despesas com pessoal, despesas com o pessoal, pessoal e encargos sociais,
    salários e remunerações
  ar: الأجور, الأجور وتعويضات العاملين, نفقات الموظفين, كتلة الأجور, الرواتب والأجور, التأجير
  vi: chi tiền lương, quỹ lương, chi thanh toán cá nhân
  id: belanja pegawai, gaji dan tunjangan

principal:
  en: repayment of borrowing, loan repayment, principal repayment, principal repaid,
    debt redemption, amortisation of debt
  fr: remboursement du capital, remboursement des emprunts, amortissement de la dette,
    principal de la dette
  es: amortización de la deuda, amortización de la deuda pública, amortización de préstamos
  pt: amortização da dívida, amortização de empréstimos, reembolso de empréstimos
  ar: سداد القروض, أصل الدين, أقساط القروض, تسديد أصل الدين
  vi: chi trả nợ gốc, trả nợ gốc
  id: pembayaran pokok utang, pembayaran cicilan pokok utang, pembayaran pokok pinjaman

property_tax:
  en: property tax, property rates, property rate, real property tax, house tax, holding tax,
    tenement rate, land rates
  fr: impôt foncier, taxe foncière, contribution foncière, taxe d'habitation,
    taxe sur les terrains urbains non bâtis
  es: impuesto predial, predial, impuesto predial unificado, impuesto a los predios,
    impuesto territorial, impuesto inmobiliario, impuesto sobre bienes inmuebles, IBI
  pt: IPTU, imposto predial, imposto predial autárquico, IPRA,
    imposto sobre a propriedade predial e territorial urbana, imposto municipal sobre imóveis, IMI
  ar: الضريبة العقارية, ضريبة الأملاك, ضريبة الأبنية والأراضي, رسم السكن,
    المعلوم على العقارات المبنية
  vi: thuế sử dụng đất phi nông nghiệp, thuế nhà đất
  id: pajak bumi dan bangunan, PBB, PBB-P2, PBB perdesaan dan perkotaan

# Government and risk
municipal_staff:
  en: municipal staff, total staff, staff strength, municipal employees, number of employees,
    filled posts, staff at post
  fr: effectif du personnel, personnel communal, agents municipaux, fonctionnaires communaux,
    effectif total des agents
  es: personal municipal, total de personal, servidores municipales, trabajadores municipales,
    funcionarios municipales, dotación de personal
  pt: funcionários municipais, total de funcionários, funcionários e agentes, servidores municipais,
    pessoal ocupado na administração direta, efectivo de pessoal
  ar: عدد الموظفين, موظفو الجماعة, موظفو البلدية, أعوان البلدية, العاملون بالإدارة المحلية
  vi: cán bộ công chức, số lượng công chức, tổng số cán bộ, biên chế có mặt
  id: pegawai negeri sipil, jumlah PNS, aparatur sipil negara, jumlah ASN, jumlah pegawai

council:
  en: council, councillors, councilors, assembly members, council seats, aldermen
  fr: conseil municipal, conseil communal, conseillers, élus locaux, élus municipaux
  es: concejo, concejales, regidores, regidurías, cabildo, ayuntamiento, ediles
  pt: assembleia municipal, câmara municipal, vereadores, deputados municipais
  ar: المجلس البلدي, المجلس الجماعي, المجلس المحلي, المستشارون
  vi: hội đồng nhân dân, HĐND
  id: DPRD, dewan perwakilan rakyat daerah, anggota dewan

seats:
  en: seats, total seats, number of seats, total members, number of councillors, total councillors,
    assembly members, councillors, councilors
  fr: sièges, nombre de sièges, sièges à pourvoir, nombre de conseillers, total des élus,
    conseillers
  es: escaños, curules, número de concejales, total de concejales, número de regidores,
    total de regidores, concejales, regidores
  pt: mandatos, assentos, número de vereadores, total de membros, número de membros, cadeiras,
    vereadores
  ar: المقاعد, عدد المقاعد, عدد الأعضاء, عدد المستشارين
  vi: số đại biểu, tổng số đại biểu, số đại biểu được bầu
  id: jumlah kursi, jumlah anggota, anggota DPRD

national_elections:
  en: presidential, parliamentary, national assembly, senate, referendum, by-election, second round
  fr: présidentielle, législatives, assemblée nationale, sénat, référendum, partielle, second tour
  es: presidencial, legislativas, diputados, senado, referéndum, consulta popular, segunda vuelta
  pt: presidenciais, legislativas, assembleia da república, senado, referendo, intercalar,
    segundo turno
  ar: الرئاسية, التشريعية, مجلس النواب, الاستفتاء, الجزئية, الدور الثاني
  vi: quốc hội, bầu cử bổ sung
  id: presiden, pilpres, DPR RI, DPD, putaran kedua

candidates:
  en: candidates, votes, substitutes
  fr: candidats, voix, suppléants
  es: candidatos, candidaturas, votos, suplentes
  pt: candidatos, candidaturas, votos, suplentes
  ar: المرشحون, المترشحون, الأصوات
  vi: ứng cử, phiếu bầu
  id: calon, caleg, perolehan suara

other_hazards:
  en: epidemic, cholera, building fire, road accidents
  fr: épidémie, choléra, incendie domestique, accidents de la route
  es: epidemia, cólera, incendio estructural, incendio urbano, accidentes de tránsito
  pt: epidemia, cólera, incêndio urbano, acidentes de viação
  ar: وباء, الكوليرا, حرائق المباني, حوادث السير
  vi: dịch bệnh, cháy nhà, tai nạn giao thông
  id: wabah, kebakaran permukiman, kecelakaan lalu lintas

natural_hazards:
  en: disaster, natural disaster, natural hazard, flood, storm, cyclone, typhoon, earthquake,
    landslide
  fr: catastrophe, catastrophes naturelles, aléas, inondation, tempête, cyclone, séisme,
    glissement de terrain
  es: desastre, fenómenos naturales, eventos peligrosos, inundación, huracán, sismo, terremoto,
    deslizamiento
  pt: desastre, calamidades, cheias, inundação, ciclone, sismo, deslizamento, enxurrada
  ar: الكوارث, الكوارث الطبيعية, فيضانات, سيول, عواصف, زلزال, انهيارات أرضية
  vi: thiên tai, bão lũ, lũ lụt, sạt lở, động đất
  id: bencana, bencana alam, banjir, gempa bumi, tanah longsor, puting beliung

deaths:
  en: deaths, dead, killed, persons killed, fatalities, number of deaths
  fr: décès, morts, tués, personnes tuées, nombre de tués
  es: fallecidos, muertos, muertes, defunciones, víctimas mortales, víctimas fatales
  pt: óbitos, mortos, mortes, vítimas mortais, vítimas fatais
  ar: الوفيات, القتلى, المتوفون, عدد الوفيات
  vi: số người chết, người chết, tử vong
  id: meninggal, meninggal dunia, korban meninggal, korban jiwa

injured:
  en: injured, injuries, wounded, affected, displaced, evacuated
  fr: blessés, sinistrés, affectés, déplacés
  es: heridos, lesionados, afectados, damnificados, evacuados
  pt: feridos, afectados, afetados, desalojados, desabrigados
  ar: المصابون, الجرحى, المتضررون, النازحون
  vi: bị thương, bị ảnh hưởng, sơ tán
  id: luka-luka, luka berat, luka ringan, terdampak, mengungsi
